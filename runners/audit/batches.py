"""The unit of work. Every way of running audits the same batches, so all write the same bytes."""

import io
import pickle
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from heapq import merge
from typing import BinaryIO, NamedTuple, TypeAlias

from ..display.reporting import Reporter
from ..errors import UsageError
from ..files import exact_json
from ..files.compression import packed
from .findings import Finding, finding_of
from .jobs import Job, Options, read_jobs, why_invalid

_Message: TypeAlias = tuple[int, Callable[[], None]]

_MOST_RECORDS = 64
_MOST_BYTES = 1 << 18
# A batch is at most this share of what came before it, so that a few slow records still spread over the workers.
_GROWTH = 16


class Work(NamedTuple):
    """What goes to a worker."""

    records: int
    pickles: bytes
    compression: str | None
    """The output's ending, such as .gz; empty for plain text, and None where there is no output."""
    by: tuple[str, ...] = ()


class Outcome(NamedTuple):
    """What comes back: no `Audit`, since making and encoding those would hold up the one process that writes."""

    data: bytes
    findings: list[tuple[Finding, int]]
    faults: list[tuple[int, str, str, int]]
    """Each invalid record's place in the batch, file, cause and line."""


class Batch(NamedTuple):
    work: Work
    start: str
    """The file and line of the first record."""
    messages: list[_Message]
    """What reading had to say, and before which record."""

    def report(self, outcome: Outcome, reporter: Reporter) -> None:
        """Say what auditing one record at a time would have said, in that order."""
        faults: list[_Message] = [
            (place, partial(reporter.error, file, cause, line)) for place, file, cause, line in outcome.faults
        ]
        for _, say in merge(self.messages, faults, key=lambda message: message[0]):
            say()


def audit_batch(work: Work) -> Outcome:
    # A pass for each stage is quicker than a turn for each record, since the processor's caches then hold its code.
    pickles = io.BytesIO(work.pickles)
    jobs = [pickle.load(pickles) for _ in range(work.records)]
    audits = [job.audit() if isinstance(job, Job) else job for job in jobs]
    findings = Counter(finding_of(audit, work.by) for audit in audits)
    faults = [
        (place, job.file, why_invalid(audit), job.line)
        for place, (job, audit) in enumerate(zip(jobs, audits, strict=True))
        if isinstance(job, Job) and audit.verdict == "invalid"
    ]
    records = [] if work.compression is None else [audit.to_dict() for audit in audits]
    data = b"".join(map(exact_json.line_of, records))
    if data and work.compression:
        data = packed(data, work.compression)
    return Outcome(data, list(findings.items()), faults)


def read_batches(
    paths: Sequence[str],
    options: Options,
    reporter: Reporter,
    compression: str | None,
    by: tuple[str, ...] = (),
    *,
    keep_stored: bool = False,
) -> Iterator[Batch]:
    """Where a batch ends depends on the input alone. The last may hold nothing but messages."""
    held = _HeldMessages(reporter)
    pickles, records, earlier, start = io.BytesIO(), 0, 0, ""
    for job in read_jobs(paths, options, held, keep_stored=keep_stored):
        pickler = pickle.Pickler(pickles, pickle.HIGHEST_PROTOCOL)
        # With no memo, the bytes depend on the values alone and not on which objects are shared.
        pickler.fast = True
        try:
            pickler.dump(job)
        except ValueError as error:
            raise UsageError(str(error)) from error
        start = start or (f"{job.file}:{job.line}" if isinstance(job, Job) else "")
        held.place = records = records + 1
        if records == _MOST_RECORDS or records * _GROWTH > earlier or pickles.tell() >= _MOST_BYTES:
            yield Batch(Work(records, pickles.getvalue(), compression, by), start, held.take())
            pickles, records, earlier, start = io.BytesIO(), 0, earlier + records, ""
    if records or held.messages:
        yield Batch(Work(records, pickles.getvalue(), compression, by), start, held.take())


class _HeldMessages(Reporter):
    """Reading runs ahead of auditing, so its messages wait for the records before them."""

    def __init__(self, reporter: Reporter) -> None:
        super().__init__()
        self._reporter = reporter
        self.messages: list[_Message] = []
        self.place: int | None = None
        """The next record's place in its batch. Before the first record there is nothing to wait for."""

    def take(self) -> list[_Message]:
        taken, self.messages, self.place = self.messages, [], 0
        return taken

    def error(self, name: str, message: str, line: int | None = None) -> None:
        self._hold(partial(self._reporter.error, name, message, line))

    def note(self, name: str, message: str) -> None:
        self._hold(partial(self._reporter.note, name, message))

    def lacks(self, name: str, responses: int, message: str) -> None:
        self._hold(partial(self._reporter.lacks, name, responses, message))

    def start_file(self, name: str, file: BinaryIO) -> None:
        self._reporter.start_file(name, file)

    def advance(self) -> None:
        self._reporter.advance()

    def _hold(self, say: Callable[[], None]) -> None:
        if self.place is None:
            say()
        else:
            self.messages.append((self.place, say))

"""The filters that list exactly the responses behind a count."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import and_, or_
from urllib.parse import urlencode

from ..results import FACETS, Result

_Filters = dict[str, list[str]]
# Of two filters that do the same, the earlier is the one that a reader would have chosen.
_PREFERRED = ("model", "data set", "suite", "task", "size", "outcome", "standing", "false step", "cause")
_ORDER = sorted(FACETS, key=lambda name: (*_PREFERRED, name).index(name))


class Links:
    """Responses with equal facets are one kind, and a set of kinds is the bits of an integer."""

    def __init__(self, results: Sequence[Result]) -> None:
        numbers: dict[tuple[str, ...], int] = {}
        readers = [FACETS[name] for name in _ORDER]
        self._kind_of = {
            id(result): numbers.setdefault(tuple([read(result) for read in readers]), len(numbers))
            for result in results
        }
        self._values = list(numbers)
        self._having: defaultdict[tuple[str, str], int] = defaultdict(int)
        for values, number in numbers.items():
            for pair in zip(_ORDER, values, strict=True):
                self._having[pair] |= 1 << number
        self._samples: dict[int, tuple[Sequence[Result], dict[int, Result], _Filters | None]] = {}

    def address(self, among: Sequence[Result], holds: Callable[[Result], bool] | None = None) -> str | None:
        """None where there is no response, or no filters would list just these."""
        if id(among) not in self._samples:
            kinds = {self._kind_of[id(result)]: result for result in among}
            # The sample is kept, so that its id is not used again.
            self._samples[id(among)] = among, kinds, self._filters(kinds, (1 << len(self._values)) - 1)
        _, kinds, filters = self._samples[id(among)]
        counted = [kind for kind, result in kinds.items() if holds is None or holds(result)]
        if not counted or filters is None or (narrower := self._filters(counted, _bits(kinds))) is None:
            return None
        return f"#responses?{urlencode(filters | narrower, doseq=True)}"

    def _filters(self, kinds: Iterable[int], within: int) -> _Filters | None:
        wanted = _bits(kinds)
        columns = zip(*(self._values[kind] for kind in kinds), strict=True)
        filters = {name: sorted(set(values)) for name, values in zip(_ORDER, columns, strict=False)}
        passing = {name: reduce(or_, (self._having[name, each] for each in own)) for name, own in filters.items()}
        if reduce(and_, passing.values(), within) != wanted:
            return None
        # The outcome says in a word what a list of causes would say at length.
        lists = [name for name in reversed(_ORDER) if len(filters[name]) > 1 and name != "outcome"]
        for name in dict.fromkeys((*lists, *reversed(_ORDER))):
            if reduce(and_, (bits for other, bits in passing.items() if other != name), within) == wanted:
                del passing[name]
        return {name: filters[name] for name in passing}


def _bits(kinds: Iterable[int]) -> int:
    return sum(1 << kind for kind in kinds)

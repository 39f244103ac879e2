"""Time `quus audit` on a file, start-up included: python benchmarks/throughput.py FILE [RUNS]"""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def main(responses: str, runs: str = "7") -> None:
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        audits = Path(folder, "audits.jsonl")
        command = [sys.executable, "-m", "quus.runners", "audit", responses, "-o", str(audits)]
        for _ in range(int(runs)):
            start = time.perf_counter()
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            seconds.append(time.perf_counter() - start)
        count = audits.read_bytes().count(b"\n")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    median, slowest, fastest = (count / each for each in (statistics.median(seconds), max(seconds), min(seconds)))
    print(f"{count:,} responses: {median:.0f} a second (from {slowest:.0f} to {fastest:.0f}), {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])

"""Time `quus generate` on one large problem of each task, start-up included: python benchmarks/generating.py [RUNS]"""

import statistics
import subprocess
import sys
import time

REQUESTS = (
    "addition --size 100000",
    "addition --size 100000 --style rule",
    "recursion --size 100000 --rule quus",
    "collinearity --size 10000 --sparse",
    "collinearity --size 10000",
    "unit_sphere --size 10000 --sparse",
    "unit_sphere --size 10000",
    "convex_hull --size 70",
    "composition --size 1000",
    "composition --size 1000 --kind algebraic",
    "composition --size 1000 --kind sequence",
    "formula --size 1000",
)


def main(runs: str = "5") -> None:
    for request in REQUESTS:
        command = [sys.executable, "-m", "quus.runners", "generate", *request.split(), "--count", "1"]
        seconds = []
        for seed in range(int(runs)):
            start = time.perf_counter()
            subprocess.run([*command, "--seed", str(seed)], check=True, stdout=subprocess.DEVNULL)
            seconds.append(time.perf_counter() - start)
        print(f"{request:42}{statistics.median(seconds):5.2f} s (from {min(seconds):.2f} to {max(seconds):.2f})")


if __name__ == "__main__":
    if len(sys.argv) > 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])

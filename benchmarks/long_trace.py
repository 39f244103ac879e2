"""Time the audit of ever longer traces of `add`, with their working: python benchmarks/long_trace.py [DIGITS...]"""

import random
import sys
import time

from quus.verifier import audit
from quus.verifier.formal.rulebook import load_rule, run


def trace(inputs: dict[str, int], *, worked: bool) -> str:
    execution, lines = run(load_rule("add"), inputs), []
    for number, call in enumerate(execution.calls, 1):
        a, b, carry, output = call.state
        lines.append(f'{number}. ({a}, {b}, {carry}, "{output}")')
        if worked and call.next_state:
            total, digit = call.variables["T"], call.variables["D"]
            lines.append(f"   T = {int(a) % 10} + {int(b) % 10} + {carry} = {total}, D = {digit}")
    return "\n".join([*lines, f"The sum is {execution.result}."])


def main(sizes: list[int]) -> None:
    source = random.Random(0)
    for digits in [10, *sizes]:
        inputs = {name: source.randrange(10 ** (digits - 1), 10**digits) for name in "AB"}
        for worked in (False, True):
            response, seconds = trace(inputs, worked=worked), []
            for _ in range(3):
                start = time.process_time()
                verdict = audit(response, task="recursion", problem={"rule": "add", "inputs": inputs}).verdict
                seconds.append(time.process_time() - start)
            best, size, kind = min(seconds), len(response) / 1e6, "with working" if worked else "states only"
            print(f"{digits:5} digits, {kind:12} {size:7.3f} MB {best:7.3f} s {best / size:6.2f} s/MB {verdict}")


if __name__ == "__main__":
    main([int(each) for each in sys.argv[1:]] or [250, 500, 1000, 2000, 4000])

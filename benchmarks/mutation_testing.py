"""Mutation testing of the kernel, by mutmut: python benchmarks/mutation_testing.py FOLDER

mutmut needs an ordinary layout, so the code and the kernel's quick tests are copied to FOLDER. Each mutant that
survives is printed. Lines that only count work or word an error are not mutated.
"""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
VALUES = ("algebra", "arrays", "enclosure", "evaluation", "functions", "kernel")
KERNEL = [*(f"verifier/checker/values/{name}" for name in VALUES), "grammar/math/rationals"]
TESTS = ["kernel_values.py", "test_kernel.py", "test_kernel_values.py", "test_rationals.py"]
SETTINGS = f"""
[tool.mutmut]
source_paths = ["quus"]
only_mutate = {[f"quus/{name}.py" for name in KERNEL]}
do_not_mutate_patterns = ['raise \\w+\\(', '^ *(self\\.)?budget\\.spend\\(']
pytest_add_cli_args_test_selection = ["tests"]
"""


def copy_to(folder: Path) -> None:
    for package in ("grammar", "verifier"):
        shutil.copytree(ROOT / package, folder / "quus" / package, dirs_exist_ok=True)
    (folder / "quus/__init__.py").touch()
    (folder / "tests").mkdir(exist_ok=True)
    for name in TESTS:
        shutil.copy(next((ROOT / "tests").rglob(name)), folder / "tests")
    # mutmut passes over what is decorated, and a cache would hide a mutant.
    for path in (folder / "quus" / f"{name}.py" for name in KERNEL):
        path.write_text(re.sub(r"@(?:lru_cache|final).*\n", "", path.read_text(encoding="utf-8")), encoding="utf-8")
    (folder / "pyproject.toml").write_text(SETTINGS, encoding="utf-8")


def main(folder: Path, *mutants: str) -> None:
    copy_to(folder)
    os.chdir(folder)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    subprocess.run([sys.executable, "-m", "mutmut", "run", *mutants], check=True, stdout=subprocess.DEVNULL)
    # It reads its settings from the working directory on import.
    from mutmut.mutation.diff_apply import get_diff_for_mutant

    listing = subprocess.check_output([sys.executable, "-m", "mutmut", "results", "--all", "true"], text=True)
    results = re.findall(r"(\S+): (.+)", listing)
    for name, status in results:
        if status in ("survived", "no tests"):
            changed = [line for line in get_diff_for_mutant(name).splitlines()[2:] if line.startswith(("-", "+"))]
            print(name, *changed, sep="\n")
    print(Counter(status for _, status in results))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), *sys.argv[2:])

"""Mutation testing of trusted code, by mutmut: python benchmarks/mutation_testing.py FOLDER kernel|checks [PATTERN...]

mutmut needs an ordinary layout, so the code and its quick tests are copied to FOLDER. Each mutant that survives is
printed. Lines that only count work or word an error are not mutated. The pattern `*7` takes a tenth of the mutants.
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
CHECKS = ("check", "coverage", "lines", "mood", "rules", "spelling", "waivers")
PARTS = {
    "kernel": (
        [*(f"verifier/checker/values/{name}" for name in VALUES), "grammar/math/rationals"],
        ["test_kernel.py", "test_kernel_values.py", "test_rationals.py"],
    ),
    "checks": (
        [f"verifier/checker/{name}" for name in CHECKS],
        ["test_checks.py", "test_coverage.py", "test_statements.py", "test_told_steps.py", "test_lifting.py"],
    ),
}
"""The modules to mutate, and their tests."""
SETTINGS = """
[tool.mutmut]
source_paths = ["quus"]
only_mutate = {}
do_not_mutate_patterns = ['raise \\w+\\(', '^ *(self\\.|page\\.)?budget\\.spend\\(', '^ *why = ']
pytest_add_cli_args_test_selection = ["tests"]
"""


def copy_to(folder: Path, modules: list[str], tests: list[str]) -> None:
    for package in ("grammar", "verifier", "generators"):
        shutil.copytree(ROOT / package, folder / "quus" / package, dirs_exist_ok=True)
    (folder / "quus/__init__.py").touch()
    shutil.copytree(ROOT / "tests/support", folder / "tests", dirs_exist_ok=True)
    for name in tests:
        shutil.copy(next((ROOT / "tests").rglob(name)), folder / "tests")
    paths = [f"quus/{name}.py" for name in modules]
    # mutmut passes over what is decorated, and a cache would hide a mutant.
    for path in map(folder.joinpath, paths):
        path.write_text(re.sub(r"@(?:lru_cache|final).*\n", "", path.read_text(encoding="utf-8")), encoding="utf-8")
    (folder / "pyproject.toml").write_text(SETTINGS.format(paths), encoding="utf-8")


def main(folder: Path, part: str, *mutants: str) -> None:
    copy_to(folder, *PARTS[part])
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
    if len(sys.argv) < 3 or sys.argv[2] not in PARTS:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), *sys.argv[2:])

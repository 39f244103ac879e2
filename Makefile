# Every target sets up what it needs in .venv. PYTHON must be 3.11 or newer.
PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin

# The folders that install as quus.NAME, from the lowest layer up.
PACKAGES := $(wildcard grammar verifier generators runners)
SOURCES := $(shell find $(PACKAGES) -type f -not -path '*/__pycache__/*') setup.py pyproject.toml

.PHONY: demo setup test test-quick test-source test-compiled check links clean

demo: $(VENV)/.installed
	@"$(BIN)/quus" show examples/*.jsonl --reason false_step
	@"$(BIN)/quus" audit examples/*.jsonl --field model=

PYTEST := OMP_NUM_THREADS=1 "$(BIN)/python" -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile
# These test the checker itself, and so are run against the compiled build.
CHECKER_TESTS := tests/grammar tests/verifier tests/test_compiled.py

# With -j2 the compiler runs while the packages install.
setup: $(VENV)/.installed-dev build/.compiled

test: test-compiled
	$(PYTEST) $(CHECKER_TESTS:%=--ignore %)

# The readers, the walker and the checker, with no torch, server or browser.
test-quick: $(VENV)/.installed
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check 'pytest>=8.4' pytest-xdist
	$(PYTEST) tests/grammar tests/verifier/checker tests/verifier/grading tests/verifier/steps tests/verifier/test_verdicts.py

test-source: $(VENV)/.installed-dev
	$(PYTEST)

test-compiled: setup
	QUUS_TEST_COMPILED=1 PYTHONPATH="$(abspath build/installed)" $(PYTEST) $(CHECKER_TESTS)

check: $(VENV)/.installed-dev links
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	cd .links && "$(BIN)/mypy" --config-file ../pyproject.toml -p quus
	cd .links && "$(BIN)/lint-imports" --no-cache --no-logo ../pyproject.toml

# Static checkers do not follow the package-dir mapping in pyproject.toml, so give them a real quus/ folder.
links:
	@rm -rf .links/quus && mkdir -p .links/quus && touch .links/quus/__init__.py
	@for package in $(PACKAGES); do ln -s ../../$$package .links/quus/$$package; done

clean:
	rm -rf .venv .links build dist *.egg-info .hypothesis .mypy_cache .pytest_cache .ruff_cache

$(VENV)/bin/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("quus needs Python 3.11 or newer: add PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(VENV)/bin/pip
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(VENV)/bin/pip
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ $(VENV)/.installed

# From a copy, since two builds in one folder would write the same metadata at once.
build/.compiled: $(SOURCES) | $(VENV)/bin/pip
	rm -rf build && mkdir -p build/source
	cp -R $(PACKAGES) setup.py pyproject.toml README.md LICENSE build/source
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --no-deps --target build/installed build/source
	@touch $@

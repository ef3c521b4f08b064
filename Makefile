PYTHON ?= python3
LOWEST_PYTHON ?= 3.11
LATEST_PYTHON ?= 3.15
TESTS ?= --numprocesses auto --maxprocesses 4 --dist loadgroup --no-loadscope-reorder
BIN := .venv/bin
BIOME_VERSION := 2.6.12
BIOME := .venv/biome-$(BIOME_VERSION)/node_modules/.bin/biome
UV_VERSION := 0.14
UV := $(BIN)/uv --quiet --system-certs

.PHONY: demo test test-large test-quick test-lowest test-latest test-newest signatures lint docs benchmarks

demo: .venv/.runtime
	$(BIN)/netcd demo

test: .venv/.dev
	$(BIN)/netcd warm
	$(BIN)/pytest $(TESTS) -m "not large"

test-large: .venv/.dev
	$(BIN)/pytest $(TESTS) -m large

test-quick: .venv/.dev
	$(BIN)/pytest $(TESTS) --quick

test-lowest: .venv-lowest/.dev
	.venv-lowest/bin/pytest $(TESTS)

# Made anew for every run, since what is latest changes while this project's files do not.
test-latest: | $(BIN)/uv
	$(UV) venv --clear --python $(LATEST_PYTHON) .venv-latest
	$(UV) pip install --python .venv-latest --upgrade --editable '.[dev]'
	.venv-latest/bin/pytest $(TESTS)

test-newest: .venv/.dev
	NETCD_TEST_NEO4J=newest NETCD_TEST_SCHEME=neo4j $(BIN)/pytest -m database

signatures: .venv/.dev
	$(BIN)/pytest $(TESTS) --record-kernels=replace

lint: .venv/.dev $(BIOME)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIOME) check --error-on-warnings netcd/report/assets

docs: .venv/.dev
	NO_MKDOCS_2_WARNING=1 $(BIN)/python -m mkdocs build

benchmarks: .venv/.benchmarks
	for script in $$(grep -l "^if __name__" benchmarks/*.py | grep -v _peer); do \
	  $(BIN)/python $$script || exit; done

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit("netcd needs Python 3.11 or later: try make PYTHON=python3.12" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev .venv/.benchmarks: .venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@ .venv/.runtime

$(BIOME): | $(BIN)/python
	npm install --silent --no-audit --no-fund --no-package-lock --ignore-scripts \
	  --prefix .venv/biome-$(BIOME_VERSION) @biomejs/biome@$(BIOME_VERSION)

$(BIN)/uv: | $(BIN)/python
	$(BIN)/python -m pip install --quiet 'uv==$(UV_VERSION).*'

# The test tools have no lower bounds, so they come second, and leave the rest as it is.
.venv-lowest/.dev: pyproject.toml | $(BIN)/uv
	$(UV) venv --clear --python $(LOWEST_PYTHON) .venv-lowest
	$(UV) pip install --python .venv-lowest --resolution lowest-direct --editable '.[dask]'
	$(UV) pip install --python .venv-lowest --editable '.[dev]'
	touch $@

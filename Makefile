PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
SEED ?= 1
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt

.NOTPARALLEL:
.PHONY: run test lint chaos bench fuzz model pins compiled

## A broker, a worker and some articles. ARTICLES=dir, ONCE=1 and BOOTSTRAP=host:port are optional.
run: $(VENV)/.has-run compiled
	@exec $(BIN)/grantline demo $(if $(ARTICLES),"$(ARTICLES)") $(if $(filter-out 0,$(ONCE)),--once) \
		$(if $(BOOTSTRAP),--bootstrap "$(BOOTSTRAP)")

test: lint compiled
	PYTHON=$(BIN)/python .ci/fetch-schemas
	$(BIN)/pytest $(ARGS)

lint: $(VENV)/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

## 100,000 events through 50 faults (docs/chaos.md).
chaos: $(VENV)/.has-dev compiled
	$(BIN)/python -m chaos --seed $(SEED) --events 100000 --faults 50

## Costs against one lxml parse (docs/performance.md).
bench: $(VENV)/.has-bench compiled
	$(if $(ARTICLES),,$(error name the articles: make bench ARTICLES=folder-or-events-file))
	$(BIN)/python -m bench "$(ARTICLES)" $(ARGS)

fuzz: $(VENV)/.has-dev compiled
	$(BIN)/python -m fuzz.mutate --seconds 300 --seed $(SEED)

## Rebuilds the model that ships (docs/training.md).
model: $(VENV)/.has-train compiled
	$(if $(DATA),,$(error name the data folder: make model DATA=folder))
	$(BIN)/grantline train "$(DATA)"/grants/train-*.jsonl.xz --labels labels/train-articles.jsonl.xz \
		--funders "$(DATA)/funders/registry.jsonl.xz" --out worker/grantline/grants/default.model

## Pins the newest versions that pyproject.toml allows.
pins:
	$(PYTHON) -m venv --clear $(VENV)
	$(BIN)/pip install --quiet --editable '.[dev,bench]'
	$(BIN)/pip list --format=freeze --exclude grantline --exclude pip > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Grantline needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-%: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing; the first time, compiling takes a minute or two" >&2
	$(INSTALL) --editable '.$(if $(filter-out run,$*),[$*])'
	@touch $@

# Edited modules run interpreted until this compiles them again.
compiled:
	@$(BIN)/python -c 'from grantline import compiled; exit(not compiled.is_current())' \
		|| ! command -v $(CC) >/dev/null || $(INSTALL) --no-deps --editable .

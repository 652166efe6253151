PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
WHEEL := $(VENV)/wheel-installed
SEED ?= 1
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt

.NOTPARALLEL:
.PHONY: run test lint chaos bench fuzz model registry linker accessions-model pins edit

## A broker, a worker, a server and some articles. ARTICLES=dir, ONCE=1 and BOOTSTRAP=host:port are optional.
run: $(VENV)/.has-run $(WHEEL)
	@exec $(BIN)/grantline demo $(if $(ARTICLES),"$(ARTICLES)") $(if $(filter-out 0,$(ONCE)),--once) \
		$(if $(BOOTSTRAP),--bootstrap "$(BOOTSTRAP)")

## Three at a time, since the tests with Kafka mostly wait.
test: lint $(WHEEL)
	PYTHON=$(BIN)/python .ci/fetch-schemas
	$(BIN)/pytest --numprocesses 3 --dist loadfile $(ARGS)

## Runs from the source, interpreted, so that an edit shows at once. The other targets go back to the wheel.
edit: $(VENV)/.has-dev
	$(INSTALL) --no-deps --editable .
	@rm -f $(WHEEL)

lint: $(VENV)/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

## 100,000 events through 50 faults (docs/delivery.md).
chaos: $(VENV)/.has-dev $(WHEEL)
	$(BIN)/python -m tests.chaos --seed $(SEED) --events 100000 --faults 50

## Costs against one lxml parse (docs/performance.md).
bench: $(VENV)/.has-bench $(WHEEL)
	$(if $(ARTICLES),,$(error name the articles: make bench ARTICLES=folder-or-events-file))
	$(BIN)/python -m tests.bench "$(ARTICLES)" $(ARGS)

fuzz: $(VENV)/.has-dev $(WHEEL)
	$(BIN)/python -m tests.fuzz.mutate --seconds 300 --seed $(SEED)

## Rebuilds the model that ships (docs/training.md).
model: $(VENV)/.has-train $(WHEEL)
	$(if $(DATA),,$(error name the data folder: make model DATA=folder))
	$(BIN)/grantline train "$(DATA)"/grants/train-*.jsonl.xz \
		--labels worker/grantline/training/labels/train-articles.jsonl.xz \
		--out worker/grantline/grants/default.model

## Rebuilds the model that judges accessions (docs/databanks.md).
accessions-model: $(VENV)/.has-train $(WHEEL)
	$(if $(DATA),,$(error name the data folder: make accessions-model DATA=folder))
	$(BIN)/python -m grantline.training.accessions "$(DATA)"/grants/train-trimmed.jsonl.xz "$(DATA)"/grants/train-whole.jsonl.xz \
		--labels worker/grantline/training/labels/train-accessions.jsonl.xz --out worker/grantline/databanks/accessions.model

## Rebuilds the knowledge base of funders that ships, from DUMPS or else from the data folder (docs/funders.md).
DUMPS ?= $(addprefix $(DATA)/funders/,registry.jsonl.xz ror-funders-v2.jsonl.xz ror-funders-v1.jsonl.xz ror-names.yaml.xz)
registry: $(VENV)/.has-train $(WHEEL)
	$(BIN)/grantline funders build $(DUMPS) --out worker/grantline/grants/funders/registry/default.funders

## Rebuilds the linker of names to ids, and the arbiter (docs/funders.md). `make model` must follow it.
linker: $(VENV)/.has-train $(WHEEL)
	$(if $(DATA),,$(error name the data folder: make linker DATA=folder))
	$(BIN)/grantline funders train "$(DATA)"/grants/train-*.jsonl.xz \
		--labels worker/grantline/training/labels/train-articles.jsonl.xz \
		--names "$(DATA)/funders/train-names.jsonl.xz" --out worker/grantline/grants/funders/ids/default.linker

## Pins the newest versions that pyproject.toml allows.
pins:
	$(PYTHON) -m venv --clear $(VENV)
	$(BIN)/pip install --quiet --editable '.[dev,bench]'
	$(BIN)/pip list --format=freeze --exclude grantline --exclude pip > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Grantline needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-%: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing the libraries" >&2
	$(INSTALL) --editable '.$(if $(filter-out run,$*),[$*])'
	@rm -f $(WHEEL) && touch $@ $(VENV)/.has-run

$(WHEEL): $(shell find worker schemas -name __pycache__ -prune -o -type f -print) hatch_build.py
	@echo "Building Grantline; compiling takes a few minutes" >&2
	$(INSTALL) --no-deps .
	@touch $@

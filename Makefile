PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt
OLDEST := .venv/oldest/bin
OLDEST_EXTRAS := anthropic bedrock gemini ollama openai postgres proxy
COMPILE := uv pip compile pyproject.toml --python-version 3.11 --no-header --no-annotate --quiet

.PHONY: demo test test-oldest lint bench pins

demo: .venv/.base
	$(BIN)/toolmend check examples/replies.jsonl

test: .venv/.dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# On the lower bounds of pyproject.toml, since users pin their SDKs.
test-oldest: .venv/.oldest
	PYTHONPATH=src $(OLDEST)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile \
		tests/agent tests/conformance/test_fronts.py tests/repair tests/rules tests/store/test_approvals.py tests/test_mender.py

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports layers.toml

bench: .venv/.dev
	$(BIN)/python -m benchmarks $(TOPICS)

pins:
	$(COMPILE) --extra dev --output-file constraints.txt
	$(COMPILE) $(OLDEST_EXTRAS:%=--extra %) --resolution lowest-direct --upgrade --output-file constraints-oldest.txt

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable .
	touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	touch $@

.venv/.oldest: constraints-oldest.txt constraints.txt | $(BIN)/pip
	$(PYTHON) -m venv --clear .venv/oldest
	$(OLDEST)/pip install --quiet --disable-pip-version-check --requirement constraints-oldest.txt \
		$(shell grep -E '^(hypothesis|jsonschema|pytest|pytest-xdist)==' constraints.txt)
	touch $@

PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: .venv/run.done
	$(BIN)/crossrec $(ARGS)

test: .venv/test.done
	$(BIN)/pytest -n 2 --dist loadfile $(ARGS)

lint: .venv/lint.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/%.done: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.$(if $(filter run,$*),,[$*])'
	touch $@

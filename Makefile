PYTHON ?= $(firstword $(shell command -v python$$(cat .python-version)) python3)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: install demo test lint docs constraints

install: .venv/.installed

demo: .venv/.installed
	$(BIN)/versebase demo

test: .venv/.developing
	$(BIN)/python -m pytest --numprocesses=2 --dist=loadfile

lint: .venv/.developing
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/sqlfluff lint dbt_project

docs: .venv/.installed
	$(BIN)/python -m etl.reference > docs/features.md

# Needs uv.
constraints:
	uv pip compile --quiet --universal --upgrade --python-version 3.14 --all-extras --no-annotate \
		--no-header pyproject.toml --output-file constraints.txt

$(BIN)/pip: .python-version
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info[:2] == (3, 14) else \
		"versebase needs Python 3.14. Install it, or name it: make demo PYTHON=/path/to/python3.14")'
	$(PYTHON) -m venv --clear .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing versebase into .venv. This takes a few minutes, once."
	$(INSTALL) .
	@touch $@

.venv/.developing: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing versebase and its developer tools into .venv."
	$(INSTALL) '.[dev,dask,embeddings]'
	@touch $@ .venv/.installed

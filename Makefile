PYTHON ?= python3
BIN := .venv/bin
PIP ?= $(BIN)/pip
PAGES := backend/midrib/server/pages/index.html
PAGE_SOURCES := $(shell find frontend/src frontend/public -type f) frontend/index.html frontend/vite.config.ts

.PHONY: run test lint lint-python lint-types lint-frontend format api-types

run: .venv/base-installed $(PAGES)
	$(BIN)/midrib serve --demo $(ARGS)

# Three processes even on two cores, since many tests wait for a server.
test: .venv/dev-installed $(PAGES)
	npm --prefix frontend test
	$(BIN)/pytest --numprocesses 3 --dist worksteal $(ARGS)

lint: lint-types lint-python lint-frontend

lint-types: .venv/dev-installed
	$(BIN)/mypy

lint-python: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-logo

lint-frontend: .venv/dev-installed
	npm --prefix frontend run lint

format: .venv/dev-installed
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .
	npm --prefix frontend run format

# Run this after changing a route or a schema. A test fails until it has been run.
api-types: .venv/dev-installed
	$(BIN)/python -m midrib.server.openapi | npm --prefix frontend run types

$(BIN)/pip:
	$(PYTHON) -m venv .venv

# Installing runs npm too: see hatch_build.py.
.venv/base-installed: pyproject.toml frontend/package-lock.json | $(BIN)/pip
	$(PIP) install --quiet --editable .
	touch $@

.venv/dev-installed: pyproject.toml frontend/package-lock.json | $(BIN)/pip
	$(PIP) install --quiet --editable '.[dev]'
	touch .venv/base-installed $@

$(PAGES): $(PAGE_SOURCES)
	npm --prefix frontend run build

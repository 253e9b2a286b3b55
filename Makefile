PYTHON ?= python3
PAPERS ?= examples/listing.txt
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint up down lock

run: $(VENV)/requirements.installed
	@exec $(BIN)/papersearch up $(PAPERS) $(if $(PORT),--port $(PORT))

test: $(VENV)/requirements-dev.installed
	$(BIN)/pytest $(ARGS)

lint: $(VENV)/requirements-dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Rewrites the lock files from pyproject.toml. Needs uv.
LOCK := uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--generate-hashes --no-header --no-annotate
lock:
	$(LOCK) --extra postgres -o requirements.lock
	$(LOCK) --all-extras --constraint requirements.lock -o requirements-dev.lock

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "papersearch needs Python 3.11 or later. Name one: make PYTHON=python3.12" >&2; exit 1; }
	@$(PYTHON) -m venv $(VENV) || \
		{ echo "Could not create $(VENV). On Debian and Ubuntu, install python3-venv." >&2; exit 1; }

$(VENV)/%.installed: %.lock pyproject.toml | $(BIN)/pip
	@echo "Installing the Python packages in $< ..." >&2
	@export PIP_DISABLE_PIP_VERSION_CHECK=1; set -e; \
	{ { $(BIN)/pip install --require-hashes -r $< && $(BIN)/pip install --no-deps -e . && touch $@; } \
		2>&1 | tee $(VENV)/install.log | while read -r _; do printf . >&2; done; }; echo >&2; \
	[ -e $@ ] && [ ! $< -nt $@ ] && [ ! pyproject.toml -nt $@ ] || { tail -n 5 $(VENV)/install.log >&2; \
		echo "Could not install the Python packages. Check the network, then run make again. Log: $(VENV)/install.log" >&2; exit 1; }

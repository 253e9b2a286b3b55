PYTHON ?= python3
PAPERS ?= examples/listing.txt
VENV ?= .venv
BIN := $(VENV)/bin
DOCKER ?= docker
COMPOSE := $(DOCKER) compose

.PHONY: run test lint bench up down docker-ready lock

run: $(VENV)/requirements.installed
	@exec $(BIN)/papersearch up $(if $(filter file,$(origin PAPERS)),--sample) $(PAPERS) $(if $(PORT),--port $(PORT))

# Each job starts an engine of its own.
JOBS ?= 2
test: $(VENV)/requirements-dev.installed
	$(BIN)/pytest --numprocesses $(JOBS) --dist worksteal $(ARGS)

lint: $(VENV)/requirements-dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

BENCH ?= speed load relevance completion
bench: $(VENV)/requirements-dev.installed
	@for name in $(BENCH); do $(BIN)/python -m bench.$$name || exit 1; done

# The stack keeps its papers, so it gets only the files that were asked for, never the example.
ifeq ($(origin PAPERS),command line)
STACK_PAPERS := $(PAPERS)
endif

up: docker-ready
	@for file in $(STACK_PAPERS); do \
		[ -f "$$file" ] || { echo "$$file: no such file." >&2; exit 1; }; done
	@$(PYTHON) -m cli.stack.env_file
	@$(COMPOSE) up --build --wait || \
		{ echo "The stack did not start. '$(COMPOSE) logs' says why." >&2; exit 1; }
	@for file in $(STACK_PAPERS); do \
		$(COMPOSE) exec -T worker papersearch index --name "$$file" - < "$$file" || exit 1; done
	@$(COMPOSE) build --quiet dashboard
	@$(COMPOSE) run --rm --no-deps -T dashboard > /dev/null
	@address() { $(COMPOSE) port "$$@" | sed -e 's/^0\.0\.0\.0:/127.0.0.1:/' -e q; }; \
	echo "papersearch is at http://$$(address web 8000)"; \
	echo "Log in as admin. The first password is STACK_ADMIN_PASSWORD in .env."; \
	echo "Kibana is at http://$$(address kibana 5601)/app/dashboards"; \
	echo "Elasticsearch is at http://$$(address elasticsearch 9200)"; \
	echo "Log in to those two as elastic, with STACK_ELASTIC_PASSWORD from .env."

down: docker-ready
	@$(COMPOSE) down

docker-ready:
	@$(COMPOSE) version > /dev/null 2>&1 || \
		{ echo "The stack needs Docker with Compose. 'make run' works without them." >&2; exit 1; }
	@$(DOCKER) info > /dev/null 2>&1 || \
		{ echo "Docker is not running, or you may not use it. 'make run' works without it." >&2; exit 1; }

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

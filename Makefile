# Every target but `pins` sets up .venv first. Choose the interpreter with PYTHON=python3.12.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: reproduce test lint bench pins

reproduce: $(READY)
	$(BIN)/kernelproof reproduce

test: $(READY)
	PYTHONHASHSEED=0 $(BIN)/pytest -n auto --dist worksteal

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

bench: $(READY)
	$(BIN)/pip install --quiet --constraint requirements.txt --no-build-isolation --editable ".[bench]"
	$(BIN)/python -m benchmarks

# After a change to the dependencies in pyproject.toml. It needs uv.
pins:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--fork-strategy fewest --no-header --no-annotate --quiet --output-file requirements.txt

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "kernelproof needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

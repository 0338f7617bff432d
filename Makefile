PYTHON ?= python3
PIPELINE := en_core_web_md
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt
TENSORS := outputs/muc4-tensors/emissions.json

.PHONY: run install test lint results bench tensors test-gpu

run: install
	$(BIN)/profinder train

install: .venv/installed

# spaCy fetches its pipelines from GitHub. Where that is out of reach, conda-forge has them too.
.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) --editable ".[dev]"
	$(BIN)/python -c "import $(PIPELINE)" 2>/dev/null || $(BIN)/python -m spacy download $(PIPELINE) 2>/dev/null || { \
	  micromamba create --quiet --yes --no-deps --channel conda-forge --prefix "$(CURDIR)/.venv/pipeline" spacy-model-$(PIPELINE) && \
	  cp -R .venv/pipeline/$(PIPELINE)* .venv/lib/python*/site-packages/ && rm -rf .venv/pipeline; } || { \
	  echo "Could not fetch the spaCy pipeline. Run: $(BIN)/python -m spacy download $(PIPELINE)"; exit 1; }
	touch $@

# Workers share the cores, so their idle threads must sleep and not spin.
test: install
	OMP_WAIT_POLICY=passive $(BIN)/python -m pytest --numprocesses 2 --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

results: install
	$(BIN)/python -m experiments.results

tensors: $(TENSORS)

$(TENSORS): | install
	$(BIN)/python -m experiments.tensors

bench: tensors
	$(PIP) --editable ".[bench]"
	$(BIN)/python -m experiments.bench

# Runs in the host's own Python, which needs no spaCy or Hydra. Bring along what `make tensors` wrote.
test-gpu:
	$(PYTHON) -m experiments.gpu_check
	$(PYTHON) -m pytest tests/model tests/learning
	$(PYTHON) -m experiments.bench --device cuda

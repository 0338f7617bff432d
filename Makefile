PYTHON ?= python3
PIPELINE := en_core_web_md
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt
VENDOR := profinder/report/page/vendor
OLDEST_PYTHON ?= 3.11
NEWEST_PYTHON ?= 3.13
TESTS ?= tests
TENSORS := outputs/muc4-tensors/emissions.json

.PHONY: run install test lint vendor results bench tensors test-gpu test-versions test-oldest test-newest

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

# Node checks the report's page. Running ProFinder needs none of it.
node_modules/installed: package.json package-lock.json
	npm ci --silent
	touch $@

# Each worker has a core, so further threads would only get in each other's way.
test: install node_modules/installed
	node --test tests/report/*.test.js
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 OMP_WAIT_POLICY=passive \
	  $(BIN)/python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

# Each installs the last commit into a clean environment, trains from another folder, and runs the tests.
test-versions: test-oldest test-newest

test-oldest: install
	$(call fresh,oldest,$(OLDEST_PYTHON),lowest-direct)
	git clone --quiet . build/oldest/source
	$(BIN)/uv build --quiet --wheel --out-dir build/oldest/dist build/oldest/source
	rm -rf build/oldest/source
	$(call tried,oldest,build/oldest/dist/*.whl)

test-newest: install
	$(call fresh,newest,$(NEWEST_PYTHON),highest)
	$(call tried,newest,"git+file://$(CURDIR)")

define fresh
	$(BIN)/uv venv --quiet --clear --seed --python $(2) build/$(1)
	$(BIN)/uv pip install --quiet --python build/$(1) --resolution $(3) --requirements pyproject.toml
	cp -R .venv/lib/python*/site-packages/$(PIPELINE)* build/$(1)/lib/python*/site-packages/
endef

define tried
	$(BIN)/uv pip install --quiet --python build/$(1) $(2) hypothesis "playwright<1.64" pytest "setuptools>=77" xlwt
	cd build/$(1) && bin/profinder train
	build/$(1)/bin/python -m pytest $(TESTS)
endef

lint: install node_modules/installed
	npx biome ci .
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Copies the page's libraries, at the versions in package.json, each with its licence.
vendor: node_modules/installed
	for pair in preact:preact/dist/preact.mjs hooks:preact/hooks/dist/hooks.mjs htm:htm/dist/htm.mjs \
	    dagre:@dagrejs/dagre/dist/dagre.esm.js; do \
	  grep -v '^//# sourceMappingURL' node_modules/$${pair#*:} > $(VENDOR)/$${pair%:*}.js; done
	for name in preact htm @dagrejs/dagre; do cp node_modules/$$name/LICENSE $(VENDOR)/$${name#*/}.LICENSE; done

results: install
	$(BIN)/python -m experiments.results

tensors: $(TENSORS)

$(TENSORS): | install
	$(BIN)/python -m experiments.tensors

bench: tensors
	$(PIP) --editable ".[bench]"
	$(BIN)/python -m experiments.bench
	$(BIN)/python -m experiments.whole_job

# Runs in the host's own Python, which needs no spaCy or Hydra. Bring along what `make tensors` wrote.
# The encoder and the readers are checked too, if all of ProFinder is installed there.
test-gpu:
	$(PYTHON) -m experiments.gpu_check
	$(PYTHON) -m pytest tests/model tests/learning -k "cuda or gpu_readiness"
	$(PYTHON) -m experiments.bench --device cuda
	! $(PYTHON) -c "import profinder.estimator" 2>/dev/null || $(PYTHON) -m pytest tests/test_devices.py

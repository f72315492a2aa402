PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
CORE := $(wildcard building/*.py $(foreach kind,py pxd h,usi_engine/core/*.$(kind) usi_engine/core/*/*.$(kind)))

.PHONY: setup demo test test-browser site test-site test-windows test-arm lint wheel sanitize clean

setup: $(VENV)/built

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/built: pyproject.toml setup.py $(CORE) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

# The extras' packages alone: naming the project again would compile it again.
$(VENV)/%.extra: pyproject.toml | $(BIN)/python
	$(BIN)/python -c "import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))\
	['project']['optional-dependencies']['$*'], sep='\n')" > $@.txt
	$(BIN)/python -m pip install --quiet --requirement $@.txt
	mv $@.txt $@

demo: setup
	$(BIN)/python examples/demo.py
	$(BIN)/yokai match "name=deep nodes=3000" "name=quick nodes=1000" \
		--variant gorogoro --rounds 12 --out "$$(mktemp -d)/demo"

# A file's tests stay on one worker, so that the fixtures that they share are made once.
# Files go in their own order, since xdist would leave those with a few slow tests to the last.
# They start hundreds of programs, which would each compile the source where Python keeps no bytecode.
test: setup $(VENV)/test.extra
	$(BIN)/python -m compileall -q notation usi_engine tools
	$(BIN)/python -m pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile --no-loadscope-reorder

test-browser: setup $(VENV)/test.extra $(VENV)/browser.extra
	@command -v chromium > /dev/null || { echo "chromium is missing: install Debian's" >&2; exit 1; }
	$(BIN)/python -m pytest --numprocesses=2 --dist=loadfile tests/browser

# docs/site.md says what these two need.
site: setup $(VENV)/site.extra
	$(BIN)/python -m website

test-site: site $(VENV)/test.extra $(VENV)/browser.extra
	$(BIN)/python -m pytest tests/static_site

# docs/systems.md says what these two need. Each builds only what has changed since its last run.
WINDOWS_TESTS ?= $(addprefix tests/,book bots core engine engines match promises records rules solver)
test-windows: $(BIN)/python
	tests/systems/windows.sh $(BIN)/python $(WINDOWS_TESTS)

ARM_TESTS ?= $(addprefix tests/core/test_,bench_count.py network.py threads.py) \
	tests/promises/test_stored_files.py::test_a_network_gives_the_same_evaluations
test-arm: $(BIN)/python
	tests/systems/arm.sh $(BIN)/python $(ARM_TESTS)

lint: setup $(foreach extra,lint browser cluster train,$(VENV)/$(extra).extra)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Builds the source distribution and from it a wheel, and tries that in a clean environment.
INSTALLED := build/installed
wheel:
	rm -rf dist $(INSTALLED)
	$(PYTHON) -m venv $(INSTALLED)
	$(INSTALLED)/bin/python -m pip install --quiet build
	$(INSTALLED)/bin/python -m build --outdir dist . > $(INSTALLED)/build.log
	$(INSTALLED)/bin/python -m pip install --quiet dist/*.whl
	cd $(INSTALLED) && bin/python ../../examples/demo.py > demo.log
	cd $(INSTALLED) && bin/yokai match --rounds 1 --nodes 1000 --out match
	cd $(INSTALLED) && bin/yokai bot new mybot.py && bin/yokai bot grade mybot.py --variant dobutsu

# Builds a copy with bounds checks and the address and undefined-behaviour sanitizers (gcc, Linux).
# pytest leaves the file descriptors alone, or a report would vanish with the process.
SANITIZED := build/sanitized
SANITIZE_TESTS ?= tests/core tests/engine tests/analysis tests/play tests/solver tests/training
sanitize: $(BIN)/python
	rm -rf $(SANITIZED) && mkdir -p $(SANITIZED)
	git ls-files | tar -cf - -T - | tar -xf - -C $(SANITIZED)
	YOKAI_SANITIZE=1 $(MAKE) -C $(SANITIZED) VENV=.venv setup .venv/test.extra
	cd $(SANITIZED) && LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so)" \
		ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 .venv/bin/python -m pytest --capture=sys $(SANITIZE_TESTS)

clean:
	rm -rf build dist *.egg-info $(VENV)
	find usi_engine -name '*.so' -delete -o -name '*.pyd' -delete

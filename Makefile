PYTHON ?= python3
# The environment's programs come first, but a nextflow that is already on PATH is not installed again.
NEXTFLOW := $(if $(shell command -v nextflow),,.venv/bin/nextflow)
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: install demo lint quick browser test nf-test generate lock verify bench paper paper-nextflow interpretation

install: .venv/.compiled

demo: install
	.venv/bin/sweepflow demo --outdir demo --overwrite

lint: .venv/.test-tools
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports --no-logo

quick: lint install
	.venv/bin/pytest --numprocesses 2 --dist loadgroup -m 'not slow'

# For the tests of the report. It is installed only where that needs no password.
browser:
	@command -v chromedriver > /dev/null || { test "$$(id -u)" = 0 && apt-get update -qq && \
		DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
			chromium chromium-driver fonts-liberation > /dev/null; } || \
		echo "Chromium and chromedriver are not installed, so the browser tests will NOT be run."

test:
	@$(MAKE) --no-print-directory --jobs 2 .venv/.test-tools browser
	@$(MAKE) --no-print-directory --jobs 2 install lint $(NEXTFLOW)
	.venv/bin/pytest --numprocesses 2 --dist loadgroup -m 'not long'
	@$(MAKE) --no-print-directory nf-test

nf-test: install $(NEXTFLOW)
	@if command -v nf-test > /dev/null; then nf-test test; \
	else echo "nf-test is not installed, so the *.nf.test files were NOT run."; fi

generate: install
	.venv/bin/python -m tools.generate

# It keeps the versions that are there. To raise them, give OPTIONS=--upgrade.
lock: install
	.venv/bin/pip install --quiet uv
	.venv/bin/uv pip compile pyproject.toml --extra test --universal --python-version 3.11 --quiet \
		--no-annotate --custom-compile-command 'make lock' --output-file constraints.txt $(OPTIONS)

verify: .venv/.test-tools install $(NEXTFLOW)
	.venv/bin/pytest -m long
	.venv/bin/python -m validation.verification.simulator
	.venv/bin/python -m validation.verification.calls

bench: .venv/.test-tools install
	.venv/bin/python -m validation.benchmarks.speed
	.venv/bin/python -m validation.benchmarks.scaling
	.venv/bin/python -m validation.benchmarks.extraction
	.venv/bin/python -m validation.benchmarks.populations
	.venv/bin/python -m validation.benchmarks.shared_lengths
	.venv/bin/python -m validation.benchmarks.accuracy

paper: install
	.venv/bin/python -m validation.studies.paper

paper-nextflow: install $(NEXTFLOW)
	nextflow run validation/studies/paper/main.nf -resume $(OPTIONS)

interpretation: install
	.venv/bin/python -m validation.studies.interpretation

.venv/.installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("sweepflow needs Python 3.11 or newer: make PYTHON=python3.11")'
	test -x .venv/bin/pip || $(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/.compiled: .venv/.installed
	.venv/bin/python -m sweepflow.pipeline.warm
	touch $@

.venv/.test-tools: .venv/.installed
	.venv/bin/pip install --quiet --constraint constraints.txt --editable '.[test]'
	touch $@

.venv/bin/nextflow: $(wildcard tools/nextflow/*) | .venv/.installed
	tools/nextflow/install.sh .venv

PYTHON ?= python3
# The environment's programs come first, but a nextflow that is already on PATH is not installed again.
NEXTFLOW := $(if $(shell command -v nextflow),,.venv/bin/nextflow)
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: install demo lint test nf-test verify bench paper paper-nextflow interpretation

install: .venv/.installed

demo: install
	.venv/bin/sweepflow demo --outdir demo --overwrite

lint: .venv/.test-tools
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy

test: lint $(NEXTFLOW)
	.venv/bin/pytest --numprocesses 2 --dist loadgroup
	@$(MAKE) --no-print-directory nf-test

nf-test: install $(NEXTFLOW)
	@if command -v nf-test > /dev/null; then nf-test test; \
	else echo "nf-test is not installed, so the *.nf.test files were NOT run."; fi

verify: .venv/.test-tools
	.venv/bin/python -m verification.simulator
	.venv/bin/python -m verification.calls

bench: .venv/.test-tools
	.venv/bin/python -m benchmarks.speed
	.venv/bin/python -m benchmarks.scaling
	.venv/bin/python -m benchmarks.extraction
	.venv/bin/python -m benchmarks.accuracy

paper: install
	.venv/bin/python -m studies.paper

paper-nextflow: install $(NEXTFLOW)
	nextflow run studies/paper/main.nf -resume $(OPTIONS)

interpretation: install
	.venv/bin/python -m studies.interpretation

.venv/.installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("sweepflow needs Python 3.11 or newer: make PYTHON=python3.11")'
	test -x .venv/bin/pip || $(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --constraint constraints.txt --editable .
	.venv/bin/python -m sweepflow.warm
	touch $@

.venv/.test-tools: .venv/.installed
	.venv/bin/pip install --quiet --constraint constraints.txt --editable '.[test]'
	touch $@

.venv/bin/nextflow: $(wildcard tools/nextflow/*) | .venv/.installed
	tools/nextflow/install.sh .venv

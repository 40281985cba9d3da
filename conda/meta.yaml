# For Bioconda, replace `path` by the release's `url` and `sha256`. docs/deployment.md builds it.
{% set version = "0.1.0" %}

package:
  name: sweepflow
  version: {{ version }}

source:
  path: ..

build:
  number: 0
  noarch: python
  script: {{ PYTHON }} -m pip install . --no-deps --no-build-isolation --no-cache-dir -vv
  entry_points:
    - sweepflow = sweepflow_scripts:main
  run_exports:
    - {{ pin_subpackage("sweepflow", max_pin="x.x") }}

requirements:
  host:
    - python >=3.11
    - pip
    - setuptools >=77
  run:
    - python >=3.11
    - cyvcf2 >=0.33,<1
    - demes >=0.2.3,<1
    - jinja2 >=3.1.6,<4
    - keras >=3.10,<4
    - msprime >=1.3.4,<2
    - numba >=0.61.2,<1
    - numpy >=2.2,<3
    - pandas >=2.2.3,<4
    - pgenlib >=0.94,<1
    - platformdirs >=4.3,<5
    - pydantic >=2.11,<3
    - pysam >=0.24,<1
    - pyyaml >=6.0.2,<7
    - scikit-learn >=1.6,<2
    - scipy >=1.15,<2
    - stdpopsim >=0.3,<1
    - tensorflow >=2.20,<3
    - threadpoolctl >=3.5,<4
    - tqdm >=4.67,<5
    - vl-convert-python >=1.8,<2
    - zstandard >=0.23,<1

test:
  imports:
    - sweepflow.api
  commands:
    - sweepflow --version
    - sweepflow toy --outdir toy
    - sweepflow run --vcf toy/toy.vcf.gz --outdir out --check

about:
  summary: Find hard and soft selective sweeps in a population's VCF
  license: MIT
  license_family: MIT
  license_file: LICENSE

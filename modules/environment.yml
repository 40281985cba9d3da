# The environment of sweepflow 0.1.0. Nextflow builds it anew when this file changes.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint=../constraints.txt
      - ..

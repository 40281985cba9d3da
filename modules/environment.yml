# The environment of sweepflow 0.1.0, which pip installs from the folder above this one.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint=../constraints.txt
      - ..

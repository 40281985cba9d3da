name: train
description: Train a classifier, calibrate it and test it
input:
- meta:
    type: map
    description: Travels with the files. `id` tags the task. Put the digest from VERSIONS in it, so that
      -resume notices new code
- training:
    type: file
    description: A file from BALANCE
- options:
    type: map
    description: Other options of `sweepflow train`, with underscores in their names
output:
- model:
    description: meta, and the model
- metrics:
    description: meta, and JSON of its results on the test set
- versions:
    description: The process's name and sweepflow's version

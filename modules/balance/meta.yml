name: balance
description: Draw equal numbers of the five classes, and split them for training
input:
- meta:
    type: map
    description: Travels with the files. `id` tags the task. Put the digest from VERSIONS in it, so that
      -resume notices new code
- features:
    type: list
    description: Features of simulations, from FEATURIZE
- options:
    type: map
    description: Other options of `sweepflow balance`, with underscores in their names
output:
- training:
    description: meta, and the training, validation and test sets
- versions:
    description: The process's name and sweepflow's version

name: predict
description: Give each window or replicate its class probabilities
input:
- meta:
    type: map
    description: Travels with the files. `id` tags the task. Put the digest from VERSIONS in it, so that
      -resume notices new code
- features:
    type: list
    description: Files from FEATURIZE
- model:
    type: file
    description: A model from TRAIN
- options:
    type: map
    description: Other options of `sweepflow predict`, with underscores in their names
output:
- scores:
    description: meta, and the scores
- versions:
    description: The process's name and sweepflow's version

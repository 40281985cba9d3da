name: featurize
description: Compute the features of genotypes, simulations or ms files
input:
- meta:
    type: map
    description: Travels with the files. `id` tags the task. Put the digest from VERSIONS in it, so that
      -resume notices new code
- sources:
    type: list
    description: Files from EXTRACT or SIMULATE, or ms files
- scenario:
    type: file
    description: The scenario that gives genotypes their window size and filters, or []
- model:
    type: file
    description: A stored model whose features to make, or []
- options:
    type: map
    description: Other options of `sweepflow featurize`, with underscores in their names
output:
- features:
    description: meta, and the features
- versions:
    description: The process's name and sweepflow's version

name: fit
description: Fit a scenario to one population's genotypes
input:
- meta:
    type: map
    description: Travels with the files. `id` tags the task. Put the digest from VERSIONS in it, so that
      -resume notices new code
- genotypes:
    type: list
    description: Files from EXTRACT
- scenario:
    type: file
    description: A scenario to adapt instead of fitting one, or []
- model:
    type: file
    description: A stored model to check against the data, or []
- demography:
    type: file
    description: A Demes file or a table of sizes, or []. `options.deme` chooses one of its populations
- options:
    type: map
    description: Other options of `sweepflow fit`, with underscores in their names
output:
- scenario:
    description: meta, the scenario, and its file of masks and missing calls
- versions:
    description: The process's name and sweepflow's version

name: simulate
description: Simulate one shard of the replicates for training or for the null
input:
- meta:
    type: map
    description: Travels with the files. `id` tags the task. Put the digest from VERSIONS in it, so that
      -resume notices new code
- scenario:
    type: file
    description: A scenario, or [] with a built-in one's name in `options.scenario`
- observation:
    type: file
    description: The scenario's file of masks and missing calls, or []
- demography:
    type: file
    description: A Demes file or a table of sizes, or []. `options.deme` chooses one of its populations
- options:
    type: map
    description: Other options of `sweepflow simulate`, with underscores in their names
output:
- simulations:
    description: meta, and the replicates
- versions:
    description: The process's name and sweepflow's version

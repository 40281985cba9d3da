name: call
description: Check the model, and turn one population's scores into candidates, regions, variants and genes
input:
- meta:
    type: map
    description: Travels with the files. `id` tags the task. Put the digest from VERSIONS in it, so that
      -resume notices new code
- scores:
    type: list
    description: 'Files from PREDICT: every shard of the genome, and the null. Then any that `last_are` names'
- options:
    type: map
    description: Other options of `sweepflow call`, with underscores in their names. `last_are`, such as
      ['variants', 'genes'], lists the options that take the last few files
output:
- calls:
    description: meta, and a folder of the tables and summary.json
- versions:
    description: The process's name and sweepflow's version

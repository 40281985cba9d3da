name: rank
description: Give each variant of every candidate its probability of being the favoured one
input:
- meta:
    type: map
    description: Travels with the files. `id` tags the task. Put the digest from VERSIONS in it, so that
      -resume notices new code
- scores:
    type: list
    description: 'Files from PREDICT at one window size: every shard of the genome, and the null'
- genotypes:
    type: list
    description: The files from EXTRACT that were scanned
- scenario:
    type: file
    description: From FIT
- observation:
    type: file
    description: From FIT
- options:
    type: map
    description: Other options of `sweepflow rank`, with underscores in their names
output:
- ranking:
    description: meta, and the file for CALL's `variants`
- versions:
    description: The process's name and sweepflow's version

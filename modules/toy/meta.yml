name: toy
description: Simulate a tiny VCF with a hard sweep at chr1:1,025,000
input:
- meta:
    type: map
    description: Travels with the files. `id` tags the task. Put the digest from VERSIONS in it, so that
      -resume notices new code
output:
- data:
    description: meta, the VCF, and a samples file with the populations north and south
- versions:
    description: The process's name and sweepflow's version

name: split
description: Read a file of genotypes once, and write each population's records for EXTRACT
input:
- meta:
    type: map
    description: Travels with the files. `id` tags the task. Put the digest from VERSIONS in it, so that
      -resume notices new code
- genotypes:
    type: file
    description: A VCF, BCF, .pgen or .bed file
- beside:
    type: list
    description: Its .tbi or .csi, PLINK's two tables, or []
- samples:
    type: file
    description: A table of samples and their populations, or []
- options:
    type: map
    description: Other options of `sweepflow split`, with underscores in their names, such as `shard` and `shards`
output:
- records:
    description: meta, and a file for each population
- versions:
    description: The process's name and sweepflow's version

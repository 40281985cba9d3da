name: populations
description: Check and list the populations to analyse
input:
- meta:
    type: map
    description: Travels with the files. `id` tags the task. Put the digest from VERSIONS in it, so that
      -resume notices new code
- vcf:
    type: list
    description: VCF or BCF files of the same samples, or a .pgen or .bed file and then its two tables
- samples:
    type: file
    description: A table of samples and their populations, or []
- options:
    type: map
    description: Other options of `sweepflow populations`, with underscores in their names
output:
- populations:
    description: meta, and JSON of each population's name and that of its folder of results
- versions:
    description: The process's name and sweepflow's version

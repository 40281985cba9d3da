name: extract
description: Read one population from VCF or BCF files, or from those of SPLIT, into packed genotypes
input:
- meta:
    type: map
    description: Travels with the files. `id` tags the task. Put the digest from VERSIONS in it, so that
      -resume notices new code
- vcf:
    type: list
    description: VCF or BCF files of the same samples, or one population's .records files from SPLIT
- indexes:
    type: list
    description: The .tbi or .csi of every VCF, in the same order, or []. They speed up reading a region
- samples:
    type: file
    description: A table of samples and their populations, or []
- mask:
    type: list
    description: BED or FASTA files of the accessible bases, or []
- exclude:
    type: list
    description: BED files of stretches to leave out, or []
- ancestral:
    type: list
    description: FASTA files of ancestral bases, or []
- genetic_map:
    type: list
    description: Genetic maps, or []
- options:
    type: map
    description: Other options of `sweepflow extract`, with underscores in their names. `contig_aliases`
      is a file
output:
- genotypes:
    description: meta, and the packed genotypes
- versions:
    description: The process's name and sweepflow's version

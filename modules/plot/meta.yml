name: plot
description: Write the report of one or more populations
input:
- meta:
    type: map
    description: Travels with the files. `id` tags the task. Put the digest from VERSIONS in it, so that
      -resume notices new code. `contig_aliases` may give a file of them, for the genes, and `options`
      the step's other options
- calls:
    type: list
    description: Folders from CALL, in the order to show them, and any failures.json
- genes:
    type: file
    description: GFF3, GTF or BED of genes, or []
output:
- report:
    description: meta, and the report as one HTML file
- figures:
    description: meta, and a folder of figures and tracks
- versions:
    description: The process's name and sweepflow's version

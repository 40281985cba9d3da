name: explain
description: Show which inputs made the model call each of one population's regions
input:
- meta:
    type: map
    description: Travels with the files. `id` tags the task. Put the digest from VERSIONS in it, so that
      -resume notices new code
- features:
    type: list
    description: 'Files from FEATURIZE: every shard of the genome, at every window size'
- models:
    type: list
    description: The models that scored them
- calls:
    type: directory
    description: The folder from CALL
- options:
    type: map
    description: Other options of `sweepflow explain`, with underscores in their names
output:
- calls:
    description: meta, and a copy of the folder with `explanations` in it, which PLOT reads
- versions:
    description: The process's name and sweepflow's version

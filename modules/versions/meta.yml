name: versions
description: Identify the sweepflow that the tasks will run
input: []
output:
- installation:
    description: JSON of the versions of sweepflow and its dependencies, and a digest of its code
- versions:
    description: The process's name and sweepflow's version

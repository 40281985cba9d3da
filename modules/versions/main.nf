include { memoryFor ; timeFor } from '../resources'

process VERSIONS {
    label 'process_single'
    memory { memoryFor(task, 1000) }
    time { timeFor(task, 30) }
    container 'localhost/sweepflow:0.1.0'
    conda "${moduleDir}/../environment.yml"
    // Its answer decides whether the other tasks can be resumed, so it is always asked.
    cache false

    output:
    path 'installation.json', emit: installation
    tuple val("${task.process}"), eval('sweepflow --version'), emit: versions

    script:
    """
    sweepflow versions > installation.json
    """

    stub:
    """
    sweepflow versions > installation.json
    """
}

include { megabytes ; memoryFor ; timeFor } from '../resources'
include { flags ; withDemography } from '../shell'

process SIMULATE {
    tag "${meta.id}"
    label 'process_single'
    memory { memoryFor(task, 2000 + 20 * megabytes(observation)) }
    time { timeFor(task, 30 + (options.replicates ?: 4000) / (options.shards ?: 1) / 4) }
    container 'localhost/sweepflow:0.1.0'
    conda "${moduleDir}/../environment.yml"
    // A scenario that is fitted again and comes out the same keeps its simulations and its model.
    cache 'deep'

    input:
    tuple val(meta), path(scenario, stageAs: 'scenario/*'), path(observation, stageAs: 'observation/*'), path(demography, stageAs: 'demography/*'), val(options)

    output:
    tuple val(meta), path('shard.simulations'), emit: simulations
    tuple val("${task.process}"), eval('sweepflow --version'), emit: versions

    script:
    """
    sweepflow simulate \\
        ${flags(scenario: scenario, observation: observation)} \\
        ${flags(withDemography(options, demography))} \\
        --threads ${task.cpus} \\
        --out shard.simulations \\
        ${task.ext.args ?: ''}
    """

    stub:
    """
    touch shard.simulations
    """
}

include { megabytes ; memoryFor ; timeFor } from '../resources'
include { flags ; words } from '../shell'

process FEATURIZE {
    tag "${meta.id}"
    label 'process_single'
    memory { memoryFor(task, 2000 + 10 * megabytes(sources)) }
    time { timeFor(task, 30 + megabytes(sources) / (options.shards ?: 1) / 5) }
    container 'localhost/sweepflow:0.1.0'
    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(sources, stageAs: 'source?/*', arity: '1..*'), path(scenario, stageAs: 'scenario/*'), path(model, stageAs: 'model/*'), val(options)

    output:
    tuple val(meta), path('shard.features'), emit: features
    tuple val("${task.process}"), eval('sweepflow --version'), emit: versions

    script:
    """
    sweepflow featurize \\
        ${words(sources)} \\
        ${flags([scenario: scenario, model: model] + options)} \\
        --out shard.features \\
        ${task.ext.args ?: ''}
    """

    stub:
    """
    touch shard.features
    """
}

include { megabytes ; memoryFor ; timeFor } from '../resources'
include { flags ; words } from '../shell'

process PREDICT {
    tag "${meta.id}"
    label 'process_low'
    memory { memoryFor(task, 2000 + megabytes(features)) }
    time { timeFor(task, 30 + megabytes(features) / 50) }
    container 'localhost/sweepflow:0.1.0'
    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(features, stageAs: 'features?/*', arity: '1..*'), path(model, stageAs: 'model/*'), val(options)

    output:
    tuple val(meta), path('shard.scores'), emit: scores
    tuple val("${task.process}"), eval('sweepflow --version'), emit: versions

    script:
    """
    sweepflow predict \\
        ${words(features)} \\
        ${flags([model: model] + options)} \\
        --out shard.scores \\
        ${task.ext.args ?: ''}
    """

    stub:
    """
    touch shard.scores
    """
}

include { megabytes ; memoryFor ; timeFor } from '../resources'
include { flags ; words } from '../shell'

process TRAIN {
    tag "${meta.id}"
    label 'process_low'
    memory { memoryFor(task, 3000 + 8 * megabytes(training)) }
    time { timeFor(task, 60 + megabytes(training)) }
    container 'localhost/sweepflow:0.1.0'
    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(training, stageAs: 'training/*'), val(options)

    output:
    tuple val(meta), path('classifier.model'), emit: model
    tuple val(meta), path('metrics.json'), emit: metrics
    tuple val("${task.process}"), eval('sweepflow --version'), emit: versions

    script:
    """
    sweepflow train \\
        ${words([training])} \\
        ${flags(options)} \\
        --metrics metrics.json \\
        --out classifier.model \\
        ${task.ext.args ?: ''}
    """

    stub:
    """
    touch classifier.model metrics.json
    """
}

include { megabytes ; memoryFor ; timeFor } from '../resources'
include { flags ; words } from '../shell'

process BALANCE {
    tag "${meta.id}"
    label 'process_single'
    memory { memoryFor(task, 1000 + 8 * megabytes(features)) }
    time { timeFor(task, 30 + megabytes(features) / 100) }
    container 'localhost/sweepflow:0.1.0'
    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(features, stageAs: 'features?/*', arity: '1..*'), val(options)

    output:
    tuple val(meta), path('balanced.training'), emit: training
    tuple val("${task.process}"), eval('sweepflow --version'), emit: versions

    script:
    """
    sweepflow balance \\
        ${words(features)} \\
        ${flags(options)} \\
        --out balanced.training \\
        ${task.ext.args ?: ''}
    """

    stub:
    """
    touch balanced.training
    """
}

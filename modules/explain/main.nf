include { megabytes ; memoryFor ; timeFor } from '../resources'
include { flags ; words } from '../shell'

process EXPLAIN {
    tag "${meta.id}"
    label 'process_low'
    memory { memoryFor(task, 2500 + megabytes(features) / 10) }
    time { timeFor(task, 60 + megabytes(features) / 50) }
    container 'localhost/sweepflow:0.1.0'
    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(features, stageAs: 'features?/*', arity: '1..*'), path(models, stageAs: 'model?/*', arity: '1..*'), path(calls, stageAs: 'given'), val(options)

    output:
    tuple val(meta), path('calls'), emit: calls
    tuple val("${task.process}"), eval('sweepflow --version'), emit: versions

    script:
    """
    cp -RL given calls
    sweepflow explain \\
        ${words(features)} \\
        ${flags([model: models.collect { path -> path.toString() }] + options)} \\
        --calls calls \\
        --outdir calls/explanations \\
        ${task.ext.args ?: ''}
    """

    stub:
    """
    cp -RL given calls
    mkdir calls/explanations
    touch calls/explanations/explanations.tsv
    """
}

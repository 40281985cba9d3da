include { megabytes ; memoryFor ; timeFor } from '../resources'
include { filesAndFlags } from '../shell'

process CALL {
    tag "${meta.id}"
    label 'process_single'
    memory { memoryFor(task, 1000 + 20 * megabytes(scores)) }
    time { timeFor(task, 30 + megabytes(scores) / 5) }
    container 'localhost/sweepflow:0.1.0'
    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(scores, stageAs: 'scores?/*', arity: '1..*'), val(options)

    output:
    tuple val(meta), path('calls'), emit: calls
    tuple val("${task.process}"), eval('sweepflow --version'), emit: versions

    script:
    """
    sweepflow call \\
        ${filesAndFlags(scores, options)} \\
        --outdir calls \\
        ${task.ext.args ?: ''}
    """

    stub:
    """
    mkdir calls
    touch calls/{windows.tsv,candidates.tsv,sweeps.tsv,sweeps.bed,summary.json}
    """
}

include { megabytes ; memoryFor ; timeFor } from '../resources'
include { flags ; piped ; words } from '../shell'

process PLOT {
    tag "${meta.id}"
    label 'process_single'
    memory { memoryFor(task, 2000 + 10 * megabytes(calls.findAll { path -> path.isDirectory() }.collectMany { folder -> files(folder.toRealPath().resolve('**windows.tsv')) })) }
    time { timeFor(task, 30 + 2 * calls.size()) }
    container 'localhost/sweepflow:0.1.0'
    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(calls, stageAs: 'population????/*', arity: '1..*'), path(genes, stageAs: 'genes/*')

    output:
    tuple val(meta), path('report.html'), emit: report
    tuple val(meta), path('figures'), emit: figures
    tuple val("${task.process}"), eval('sweepflow --version'), emit: versions

    script:
    """
    sweepflow plot \\
        ${words(calls)} \\
        ${flags(genes: genes)} \\
        ${piped('contig-aliases', meta.contig_aliases)} \\
        --figures figures \\
        --out report.html \\
        ${task.ext.args ?: ''}
    """

    stub:
    """
    mkdir figures
    touch report.html figures/sweepflow_files.txt
    """
}

include { memoryFor ; timeFor } from '../resources'

process TOY {
    tag "${meta.id}"
    label 'process_single'
    memory { memoryFor(task, 1000) }
    time { timeFor(task, 30) }
    container 'localhost/sweepflow:0.1.0'
    conda "${moduleDir}/../environment.yml"

    input:
    val meta

    output:
    tuple val(meta), path('toy.vcf.gz'), path('toy.samples.tsv'), emit: data
    tuple val("${task.process}"), eval('sweepflow --version'), emit: versions

    script:
    """
    sweepflow toy --outdir .
    """

    stub:
    """
    touch toy.vcf.gz toy.samples.tsv
    """
}

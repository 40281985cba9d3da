include { megabytes ; memoryFor ; timeFor } from '../resources'
include { flags } from '../shell'

process SPLIT {
    tag "${meta.id}"
    label 'process_single'
    memory { memoryFor(task, 1500) }
    time { timeFor(task, 30 + megabytes(genotypes) / 10 / (options.shards ?: 1)) }
    container 'localhost/sweepflow:0.1.0'
    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(genotypes, stageAs: 'genotypes/*'), path(beside, stageAs: 'genotypes/*'), path(samples, stageAs: 'samples/*'), val(options)

    output:
    tuple val(meta), path('records/*.records', arity: '1..*'), emit: records
    tuple val("${task.process}"), eval('sweepflow --version'), emit: versions

    script:
    def source = genotypes.extension in ['pgen', 'bed'] ? [plink: genotypes] : [vcf: genotypes]
    """
    sweepflow split \\
        ${flags(source + [samples: samples] + options)} \\
        --outdir records \\
        ${task.ext.args ?: ''}
    """

    stub:
    """
    mkdir records
    touch records/all.records
    """
}

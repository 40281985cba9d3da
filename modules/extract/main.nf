include { megabytes ; memoryFor ; timeFor } from '../resources'
include { flags ; piped } from '../shell'

process EXTRACT {
    tag "${meta.id}"
    label 'process_single'
    memory { memoryFor(task, 2000) }
    time { timeFor(task, 30 + megabytes(vcf) / 30) }
    container 'localhost/sweepflow:0.1.0'
    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(vcf, stageAs: 'vcf?/*', arity: '1..*'), path(indexes, stageAs: 'vcf?/*'), path(samples, stageAs: 'samples/*'), path(mask, stageAs: 'mask?/*'), path(exclude, stageAs: 'exclude?/*'), path(ancestral, stageAs: 'ancestral?/*'), path(genetic_map, stageAs: 'map?/*'), val(options)

    output:
    tuple val(meta), path('population.genotypes'), emit: genotypes
    tuple val("${task.process}"), eval('sweepflow --version'), emit: versions

    script:
    def genotypes = vcf.first().extension == 'records' ? [records: vcf] : [vcf: vcf]
    """
    sweepflow extract \\
        ${flags(genotypes + [samples: samples, mask: mask, exclude: exclude])} \\
        ${flags(ancestral: ancestral, genetic_map: genetic_map)} \\
        ${flags(options.findAll { name, _value -> name != 'contig_aliases' })} \\
        ${piped('contig-aliases', options.contig_aliases)} \\
        --out population.genotypes \\
        ${task.ext.args ?: ''}
    """

    stub:
    """
    touch population.genotypes
    """
}

include { memoryFor ; timeFor } from '../resources'
include { flags } from '../shell'

process POPULATIONS {
    tag "${meta.id}"
    label 'process_single'
    memory { memoryFor(task, 1000) }
    time { timeFor(task, 30) }
    container 'localhost/sweepflow:0.1.0'
    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(vcf, stageAs: 'vcf?/*', arity: '1..*'), path(samples, stageAs: 'samples/*'), val(options)

    output:
    tuple val(meta), path('populations.json'), emit: populations
    tuple val("${task.process}"), eval('sweepflow --version'), emit: versions

    script:
    // PLINK's three files have to lie side by side.
    def isPlink = vcf.first().extension in ['pgen', 'bed']
    def genotypes = isPlink ? [plink: "together/${vcf.first().toString().tokenize('/').last()}"] : [vcf: vcf]
    """
    ${isPlink ? 'mkdir together; ln -s "$PWD"/vcf*/* together' : ''}
    sweepflow populations \\
        ${flags(genotypes + [samples: samples] + options)} \\
        --out populations.json \\
        ${task.ext.args ?: ''}
    """

    stub:
    """
    echo '[{"name": null, "folder": "all"}]' > populations.json
    """
}

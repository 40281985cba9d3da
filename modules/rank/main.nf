include { megabytes ; memoryFor ; timeFor } from '../resources'
include { flags ; words } from '../shell'

process RANK {
    tag "${meta.id}"
    label 'process_single'
    memory { memoryFor(task, 1500 + 20 * megabytes(scores) + 2 * megabytes(genotypes)) }
    time { timeFor(task, 60 + megabytes(genotypes) / 5) }
    container 'localhost/sweepflow:0.1.0'
    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(scores, stageAs: 'scores?/*', arity: '1..*'), path(genotypes, stageAs: 'genotypes?/*', arity: '1..*'), path(scenario, stageAs: 'scenario/*'), path(observation, stageAs: 'observation/*'), val(options)

    output:
    tuple val(meta), path('variants.ranking'), emit: ranking
    tuple val("${task.process}"), eval('sweepflow --version'), emit: versions

    script:
    """
    sweepflow rank \\
        ${words(scores)} \\
        ${flags([genotypes: genotypes.collect { path -> path.toString() }, scenario: scenario, observation: observation] + options)} \\
        --threads ${task.cpus} \\
        --out variants.ranking \\
        ${task.ext.args ?: ''}
    """

    stub:
    """
    touch variants.ranking
    """
}

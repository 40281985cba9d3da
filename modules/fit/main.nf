include { megabytes ; memoryFor ; timeFor } from '../resources'
include { flags ; withDemography ; words } from '../shell'

process FIT {
    tag "${meta.id}"
    label 'process_single'
    memory { memoryFor(task, 2000 + 10 * megabytes(genotypes)) }
    time { timeFor(task, 60 + megabytes(genotypes) / 5) }
    container 'localhost/sweepflow:0.1.0'
    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(genotypes, stageAs: 'genotypes?/*', arity: '1..*'), path(scenario, stageAs: 'scenario/*'), path(model, stageAs: 'model/*'), path(demography, stageAs: 'demography/*'), val(options)

    output:
    tuple val(meta), path('scenario.yaml'), path('scenario.observation'), emit: scenario
    tuple val("${task.process}"), eval('sweepflow --version'), emit: versions

    script:
    """
    sweepflow fit \\
        ${words(genotypes)} \\
        ${flags(scenario: scenario, model: model)} \\
        ${flags(withDemography(options, demography))} \\
        --threads ${task.cpus} \\
        --out scenario.yaml \\
        ${task.ext.args ?: ''}
    """

    stub:
    """
    touch scenario.yaml scenario.observation
    """
}

// The paper's experiments, a task for each. Start it in the project's root, whose profiles it uses.

process LIST_EXPERIMENTS {
    label 'process_single'
    memory 2.GB
    time 10.min

    input:
    path 'validation'

    output:
    stdout

    script:
    """
    python -m validation.studies.paper --list
    """
}

process EXPERIMENT {
    tag "${name}"
    label 'process_low'
    memory 6.GB
    time 2.h

    input:
    path 'validation'
    val name

    output:
    path "${name}.*.json"

    script:
    """
    python -m validation.studies.paper --only ${name} --results . --threads ${task.cpus} ${task.ext.args ?: ''}
    """

    stub:
    """
    touch ${name}.stub.json
    """
}

process PAGE {
    label 'process_single'
    memory 2.GB
    time 10.min
    publishDir "${params.outdir ?: "${projectDir}/../../../docs"}", mode: 'copy', overwrite: true

    input:
    path 'validation'
    path 'given.md'
    path results

    output:
    path 'paper{.md,/*.svg}'

    script:
    """
    cp given.md paper.md
    python -m validation.studies.paper --results . --docs . ${task.ext.args ?: ''}
    """

    stub:
    """
    ls *.json > paper.md
    """
}

workflow {
    def validation = file("${projectDir}/../..")
    def names = LIST_EXPERIMENTS(validation).flatMap { text -> text.readLines() }
    PAGE(validation, file("${projectDir}/../../../docs/paper.md"), EXPERIMENT(validation, names).collect(sort: true))
}

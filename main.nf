#!/usr/bin/env nextflow
// Find hard and soft selective sweeps in a population's VCF. docs/nextflow.md is the manual.

include { VERSIONS } from './modules/versions/main'
include { SCAN ; TRAINING } from './workflows/analysis'
include { dataSets } from './workflows/data_sets'
include { checkVersionsFile ; claim ; folderRefusal ; plannedNames ; release } from './workflows/folders'
include { checkedParameters ; helpText ; typed } from './workflows/parameters'
include { PREPARATION } from './workflows/preparation'
include { RESULTS } from './workflows/results'

// Nextflow resumes a task whose inputs are unchanged, and cannot see the library that it imports.
def libraryDigest(installation) {
    def installed = new groovy.json.JsonSlurper().parseText(installation.text).sweepflow
    if (installed != workflow.manifest.version) {
        error("This pipeline is sweepflow ${workflow.manifest.version}, but its tasks would run ${installed}. Install this release, or build its image.")
    }
    return installation.text.md5()
}

workflow {
    if (typed('help', params.help)) {
        log.info(helpText())
    }
    else {
        def parameters = checkedParameters(params, args)
        def sets = dataSets(parameters)
        def claims = []
        workflow.onComplete = { release(claims) }
        sets.each { settings ->
            claims << claim(settings.outdir)
            def refusal = folderRefusal(settings, plannedNames(settings, []))
            if (refusal) {
                error(refusal)
            }
        }
        checkVersionsFile(file(parameters.outdir))

        VERSIONS()
        def library = VERSIONS.out.installation.map { installation -> libraryDigest(installation) }
        PREPARATION(channel.fromList(sets).combine(library).map { settings, digest -> [[id: settings.id ?: 'data', set: settings.id, library: digest], settings] })
        TRAINING(PREPARATION.out.scans)
        SCAN(PREPARATION.out.scans, TRAINING.out.models)
        RESULTS(
            PREPARATION.out.scans,
            TRAINING.out.models,
            TRAINING.out.metrics,
            SCAN.out.calls,
            VERSIONS.out.installation,
            VERSIONS.out.versions.mix(PREPARATION.out.versions, TRAINING.out.versions, SCAN.out.versions),
            parameters.outdir,
        )
    }
}

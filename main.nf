#!/usr/bin/env nextflow
// Find hard and soft selective sweeps in a population's VCF. docs/nextflow.md is the manual.

include { VERSIONS } from './modules/versions/main'
include { SCAN ; TRAINING } from './workflows/analysis'
include { DATA_SETS ; release } from './workflows/data_sets'
include { failureReport } from './workflows/failures'
include { checkedParameters ; helpText } from './workflows/parameters'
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

def finish(claims) {
    release(claims)
    failureReport().each { line -> log.error(line) }
}

workflow {
    if (params.help.toString() == 'true') {
        log.info(helpText())
    }
    else {
        def parameters = checkedParameters(params, args)
        def claims = []
        workflow.onComplete = { finish(claims) }

        VERSIONS()
        DATA_SETS(parameters, VERSIONS.out.installation.map { installation -> libraryDigest(installation) }, [held: claims])
        PREPARATION(DATA_SETS.out.sets)
        TRAINING(PREPARATION.out.scans)
        SCAN(PREPARATION.out.scans, TRAINING.out.models)
        RESULTS(
            PREPARATION.out.scans,
            TRAINING.out.models,
            TRAINING.out.metrics,
            SCAN.out.calls,
            SCAN.out.features,
            VERSIONS.out.installation,
            VERSIONS.out.versions.mix(PREPARATION.out.versions, TRAINING.out.versions, SCAN.out.versions),
            parameters.outdir,
        )
    }
}

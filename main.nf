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

// pip builds within the folder that it installs from, and a checkout may be read-only. Nextflow
// names an environment by its file's text, so the copy's has a digest of the code.
def copyForConda(copy) {
    def code = ['bin/*.py', 'src/sweepflow/**.{py,yaml,html,css,js}', '{pyproject.toml,constraints.txt,README.md,LICENSE}'].collectMany { pattern -> files("${projectDir}/${pattern}") }.sort()
    copy.deleteDir()
    code.each { path ->
        def target = copy.resolve(projectDir.relativize(path).toString())
        target.parent.mkdirs()
        target.setBytes(path.bytes)
    }
    copy.resolve('modules').mkdirs()
    copy.resolve('modules/environment.yml').setText("${projectDir.resolve('modules/environment.yml').text}# ${code.collect { path -> path.text }.join().md5()}\n")
}

def finish(ending) {
    release(ending.claims)
    ending.summaries.sort().each { id, summary -> log.info((id ? "\nData set ${id}:\n" : '') + summary) }
    ending.warnings.toUnique().sort().each { line -> log.info(line) }
    failureReport().each { line -> log.error(line) }
}

workflow {
    if (params.help.toString() == 'true') {
        log.info(helpText())
    }
    else {
        def parameters = checkedParameters(params, args)
        def ending = [claims: [], summaries: [:].asSynchronized(), warnings: [].asSynchronized()]
        workflow.onComplete = { finish(ending) }
        if ('conda' in workflow.profile.tokenize(',')) {
            copyForConda(workflow.workDir.resolve('conda/source'))
        }

        VERSIONS()
        DATA_SETS(parameters, VERSIONS.out.installation.map { installation -> libraryDigest(installation) }, ending)
        PREPARATION(DATA_SETS.out.sets, ending)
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
            ending,
        )
    }
}

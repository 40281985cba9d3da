// The report, and the folder of results. As in `sweepflow run`, a data set's results appear
// together and never mix with another run's, which publishDir, going task by task, cannot promise.

include { PLOT } from '../modules/plot/main'
include { failuresOf ; failureReport } from './failures'
include { folderRefusal ; publish } from './folders'
include { acrossSizes } from './shards'

def filesByName(folder, prefix) {
    return (folder.listFiles() as List).collectEntries { path -> path.isDirectory() ? filesByName(path, "${prefix}${path.name}/".toString()) : [(prefix + path.name): path] }
}

// The same text has the same file, so that a task that reads it can be resumed.
def fileOf(name, text) {
    def path = workflow.workDir.resolve("texts/${text.md5()}/${name}")
    if (!path.exists()) {
        path.parent.mkdirs()
        path.setText(text, 'UTF-8')
    }
    return path
}

def publishSet(settings, results, installation) {
    def record = [session: workflow.sessionId.toString(), command: workflow.commandLine, nextflow: workflow.nextflow.version.toString(), installation: new groovy.json.JsonSlurper().parseText(installation.text)]
    publish(settings, ['nextflow.json': fileOf('nextflow.json', groovy.json.JsonOutput.prettyPrint(groovy.json.JsonOutput.toJson(record)) + '\n')] + results)
    log.info(settings.train_only ? "Models: ${settings.outdir.toUriString()}" : "Report: ${settings.outdir.resolve('report.html').toUriString()}")
    return settings.outdir
}

workflow RESULTS {
    take:
    scans // [meta, settings]
    models // [meta, model]
    metrics // [meta, metrics]
    calls // [meta, folder]
    installation
    versions // [process, version]
    outdir

    main:
    def measured = scans.filter { _meta, settings -> settings.train_only }.join(metrics).map { meta, _settings, path -> [meta, path] }
    def stored = scans
        .join(models)
        .join(measured.mix(scans.filter { _meta, settings -> !settings.train_only }.map { meta, _settings -> [meta, []] }))
        .map { meta, settings, model, tested ->
            def all = ['scenario.yaml': settings.scenario_file, 'scenario.observation': settings.observation, 'classifier.model': model, 'metrics.json': tested]
            def prefix = settings.window_sizes.size() > 1 ? "${meta.window_size}/" : ''
            [meta, settings, all.findAll { _name, path -> path != [] }.collectEntries { name, path -> [prefix + name, path] }]
        }
    def populations = acrossSizes(stored)
    def sets = populations
        .filter { _meta, settings, _sizes -> settings.train_only }
        .map { meta, settings, sizes -> [meta, settings, sizes, null] }
        .mix(populations.join(calls))
        .map { meta, settings, sizes, folder ->
            def own = sizes.collectEntries() + (folder ? filesByName(folder, '') : [:])
            def results = own.collectEntries { name, path -> ["${meta.folder}/${name}".toString(), path] }
            [groupKey([id: meta.set ?: 'data'] + meta.subMap('set', 'library') + (settings.genes ? settings.subMap('contig_aliases') : [:]), settings.folders.size()), [place: settings.folders.indexOf(meta.folder), settings: settings, calls: folder, results: results]]
        }
        .groupTuple(remainder: true)
        .map { key, members ->
            def ordered = members.toSorted { member -> member.place }
            def settings = ordered.first().settings
            def failures = failuresOf(settings, ordered.collect { member -> settings.folders[member.place] })
            def extra = failures ? ['failures.json': fileOf('failures.json', failures)] : [:]
            [key.getGroupTarget(), settings, ordered.collect { member -> member.calls } + (extra.values() as List), ordered.collectEntries { member -> member.results } + extra]
        }

    PLOT(sets.filter { _meta, settings, _folders, _results -> !settings.train_only }.map { meta, settings, folders, _results -> [meta, folders, settings.genes] })

    def published = sets
        .join(PLOT.out.report)
        .join(PLOT.out.figures)
        .map { meta, settings, folders, results, report, figures -> [meta, settings, folders, results + ['report.html': report] + filesByName(figures, 'figures/')] }
        .mix(sets.filter { _meta, settings, _folders, _results -> settings.train_only })
        .combine(installation)
        .map { _meta, settings, _folders, results, path ->
            def refusal = folderRefusal(settings, results.keySet())
            refusal ? error("${refusal} Then run again with -resume.") : publishSet(settings, results, path)
        }

    versions
        .mix(PLOT.out.versions)
        .map { name, version -> "${name.tokenize(':').last()}: ${version}\n".toString() }
        .toList()
        .map { lines -> lines.toUnique().sort().join() }
        .combine(published.count())
        .subscribe { text, count ->
            if (count) {
                file(outdir).resolve('versions.yml').text = text
            }
            def report = failureReport()
            if (report) {
                error(report)
            }
        }
}

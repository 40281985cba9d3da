// The report, and the folder of results. As in `sweepflow run`, a data set's results appear
// together and never mix with another run's, which publishDir, going task by task, cannot promise.

include { PLOT } from '../modules/plot/main'
include { acrossSizes } from './shards'

def resultNames() {
    return ['windows.tsv', 'candidates.tsv', 'sweeps.tsv', 'sweeps.bed', 'summary.json', 'scenario.yaml', 'scenario.observation', 'classifier.model', 'metrics.json']
}

def filesByName(folder, prefix) {
    return (folder.listFiles() as List).collectEntries { path -> path.isDirectory() ? filesByName(path, "${prefix}${path.name}/".toString()) : [(prefix + path.name): path] }
}

// The folder lists the files that `plot` or `explain` wrote, so that the user's own are left alone.
def earlierFigures(folder) {
    def listing = folder.resolve('sweepflow_files.txt')
    def names = listing.exists() ? listing.readLines() + listing.name : []
    return names ? (folder.listFiles() as List).findAll { path -> path.name in names } : []
}

def foldersIn(folder) {
    return folder.exists() ? (folder.listFiles() as List).findAll { path -> path.isDirectory() } : []
}

def holdsResults(folder) {
    def marks = [['summary.json', 'candidates.tsv'], ['classifier.model', 'metrics.json']]
    return marks.any { names -> names.every { name -> folder.resolve(name).exists() } }
}

def sizeFolders(folder) {
    return foldersIn(folder).findAll { inner -> inner.name ==~ /\d+/ && holdsResults(inner) }
}

def earlierFolders(outdir) {
    return foldersIn(outdir).findAll { folder -> holdsResults(folder) || sizeFolders(folder) }
}

// A resumed run keeps its session's id, and may replace what it wrote itself.
def refuseToOverwrite(settings, names = []) {
    def record = settings.outdir.resolve('nextflow.json')
    def isOwn = record.exists() && record.text.contains(workflow.sessionId.toString())
    def taken = earlierFolders(settings.outdir) + (names + ['report.html', 'figures']).collect { name -> settings.outdir.resolve(name) }.findAll { path -> path.exists() }
    if (taken && !isOwn && !settings.overwrite) {
        error("${settings.outdir.toUriString()}: it already holds ${taken.first().name}, which these results would replace or mix with. Choose another --outdir, or give --overwrite.")
    }
}

// `results` maps each path within the data set's folder to the file that goes there.
def publishSet(settings, results, installation) {
    refuseToOverwrite(settings, settings.folders)
    def outdir = settings.outdir
    def folders = settings.folders.collect { name -> outdir.resolve(name) }
    // A stored model or scenario may itself lie among the earlier results.
    def inputs = results.values().collect { path -> path.toUriString() }
    // Inner folders come first, so that they are gone before the outer ones are looked at.
    def earlier = (earlierFolders(outdir) + folders).unique().collectMany { folder -> sizeFolders(folder) + [folder] }
    def listed = earlier.collect { folder -> folder.resolve('explanations') } + [outdir.resolve('figures')]
    def record = [session: workflow.sessionId.toString(), command: workflow.commandLine, nextflow: workflow.nextflow.version.toString(), installation: new groovy.json.JsonSlurper().parseText(installation.text)]
    outdir.mkdirs()
    outdir.resolve('nextflow.json').text = groovy.json.JsonOutput.prettyPrint(groovy.json.JsonOutput.toJson(record)) + '\n'
    earlier
        .collectMany { folder -> resultNames().collect { name -> folder.resolve(name) } }
        .plus([outdir.resolve('report.html')] + listed.collectMany { folder -> earlierFigures(folder) })
        .findAll { path -> path.exists() && !(path.toUriString() in inputs) }
        .each { path -> path.delete() }
    listed.plus(earlier).each { folder -> folder.exists() && !folder.listFiles() && folder.delete() }
    results.keySet().collect { name -> outdir.resolve(name).parent }.unique().each { folder -> folder.mkdirs() }
    results.findAll { name, path -> path.toUriString() != outdir.resolve(name).toUriString() }.each { name, path -> path.copyTo(outdir.resolve(name)) }
    log.info(settings.train_only ? "Models: ${outdir.toUriString()}" : "Report: ${outdir.resolve('report.html').toUriString()}")
    return outdir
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
            [groupKey([id: meta.set ?: 'data'] + meta.subMap('set', 'library'), settings.folders.size()), [place: settings.folders.indexOf(meta.folder), settings: settings, calls: folder, results: results]]
        }
        .groupTuple()
        .map { key, members ->
            def ordered = members.toSorted { member -> member.place }
            [key.getGroupTarget(), ordered.first().settings, ordered.collect { member -> member.calls }, ordered.collectEntries { member -> member.results }]
        }

    PLOT(sets.filter { _meta, settings, _folders, _results -> !settings.train_only }.map { meta, settings, folders, _results -> [meta, folders, settings.genes] })

    def published = sets
        .join(PLOT.out.report)
        .join(PLOT.out.figures)
        .map { meta, settings, folders, results, report, figures -> [meta, settings, folders, results + ['report.html': report] + filesByName(figures, 'figures/')] }
        .mix(sets.filter { _meta, settings, _folders, _results -> settings.train_only })
        .combine(installation)
        .map { _meta, settings, _folders, results, path -> publishSet(settings, results, path) }

    versions
        .mix(PLOT.out.versions)
        .map { name, version -> "${name.tokenize(':').last()}: ${version}\n".toString() }
        .collect()
        .map { lines -> lines.toUnique().sort().join() }
        .combine(published.collect().map { folders -> folders.size() })
        .subscribe { text, _count -> file(outdir).resolve('versions.yml').text = text }
}

// The report, and publishing each data set's results once all its populations are done.

include { PLOT } from '../modules/plot/main'
include { flags } from '../modules/shell'
include { failuresOf } from './failures'
include { acrossSizes } from './shards'
include { assembly ; fileOf ; parsed } from './texts'

// A data set's files come from this one task, and so appear together.
process PUBLISH {
    tag "${meta.id}"
    label 'process_single'
    memory { 2.GB * task.attempt }
    time { 30.min * task.attempt }
    conda "${moduleDir}/../modules/environment.yml"
    cache false
    publishDir path: { outdir }, mode: 'copy', overwrite: true, pattern: 'results/**', saveAs: { name -> name - 'results/' }

    input:
    tuple val(meta), path(known), path(earlier, stageAs: 'the-folder-of-results'), path(sources, stageAs: 'file????/*', arity: '1..*'), val(outdir)

    output:
    tuple val(meta), path('stale.json'), path('summary.txt'), emit: stale
    path 'results/**', followLinks: false, emit: results

    script:
    """
    sweepflow assemble ${known} --earlier the-folder-of-results --outdir results --out stale.json \\
        ${flags(file: sources)} > summary.txt
    """
}

workflow RESULTS {
    take:
    scans // [meta, settings]
    models // [meta, model]
    metrics // [meta, metrics]
    calls // [meta, folder]
    features // [meta, the genome's features]
    installation
    versions // [process, version]
    outdir
    ending // gets each data set's closing summary, under `summaries`

    main:
    measured = scans.filter { _meta, settings -> settings.plan.train_only }.join(metrics).map { meta, _settings, path -> [meta, ['metrics.json': [path]]] }
    kept = features.map { meta, paths -> [meta, paths.withIndex(1).collectEntries { path, number -> ["follow_up/genome${number}.features".toString(), [path]] }] }
    stored = scans
        .join(models)
        .join(kept.mix(measured))
        .map { meta, settings, model, others ->
            def all = ['scenario.yaml': settings.simulated[0], 'scenario.observation': settings.simulated[1], 'classifier.model': [model]] + others
            [meta, settings, all.findAll { _name, paths -> paths }.collectEntries { name, paths -> ["${meta.folder}/${settings.scan.prefix}${name}".toString(), paths.first()] }]
        }
    populations = acrossSizes(stored)
    // [meta, settings, the inputs of the report, the file for each place in the folder]
    sets = populations
        .filter { _meta, settings, _sizes -> settings.plan.train_only }
        .map { meta, settings, sizes -> [meta, settings, sizes, null] }
        .mix(populations.join(calls))
        .map { meta, settings, sizes, folder ->
            def key = groupKey([id: meta.set ?: 'data'] + meta.subMap('set', 'library'), settings.populations.size())
            [key, [folder: meta.folder, settings: settings, calls: folder, results: sizes.collectEntries() + (folder == null ? [:] : [(meta.folder): folder])]]
        }
        .groupTuple(remainder: true)
        .map { key, members ->
            def settings = members.first().settings
            def ordered = members.toSorted { member -> settings.populations.findIndexOf { row -> row.folder == member.folder } }
            def failures = failuresOf(settings, ordered.collect { member -> member.folder })
            def extra = failures ? ['failures.json': fileOf('failures.json', failures)] : [:]
            def aliases = settings.files.genes && settings.files.contig_aliases ? [contig_aliases: settings.files.contig_aliases.first()] : [:]
            [key.getGroupTarget() + aliases, settings, ordered.collect { member -> member.calls } + (extra.values() as List), ordered.collectEntries { member -> member.results } + extra]
        }

    PLOT(sets.filter { _meta, settings, _folders, _results -> !settings.plan.train_only }.map { meta, settings, folders, _results -> [meta, folders, settings.files.genes ?: []] })
    reports = PLOT.out.report.join(PLOT.out.figures).map { meta, report, figures -> [meta, ['report.html': report, figures: figures]] }

    PUBLISH(
        sets
            .join(reports.mix(sets.filter { _meta, settings, _folders, _results -> settings.plan.train_only }.map { meta, _settings, _folders, _results -> [meta, [:]] }))
            .combine(installation)
            .map { meta, settings, _folders, results, report, installed ->
                def record = [session: workflow.sessionId.toString(), command: workflow.commandLine, nextflow: workflow.nextflow.version.toString(), installation: parsed(installed)]
                def all = results + report + ['nextflow.json': fileOf('nextflow.json', record)]
                assembly(meta, settings, all.keySet() as List) + [all.values() as List, settings.outdir]
            }
    )
    published = sets
        .join(PUBLISH.out.stale)
        .map { _meta, settings, _folders, _results, stale, summary ->
            parsed(stale).each { name -> settings.outdir.resolve(name).delete() }
            ending.summaries[settings.plan.id ?: ''] = summary.getText('UTF-8').stripTrailing()
            settings.outdir
        }

    versions
        .mix(PLOT.out.versions)
        .map { name, version -> "${name.tokenize(':').last()}: ${version}\n".toString() }
        .unique()
        .collectFile(name: 'versions.yml', sort: true)
        .combine(published.first())
        .subscribe { path, _folder -> path.copyTo(file(outdir, glob: false).resolve('versions.yml')) }
}

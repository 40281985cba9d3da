// From data sets to scans: a population at one window size, with its genotypes and its scenario.

include { EXTRACT } from '../modules/extract/main'
include { FIT } from '../modules/fit/main'
include { POPULATIONS } from '../modules/populations/main'
include { SPLIT } from '../modules/split/main'
include { TOY } from '../modules/toy/main'
include { loggedIn } from './failures'
include { gathered ; readingShards } from './shards'
include { assembly ; parsed } from './texts'

process CHECK_FOLDER {
    tag "${meta.id}"
    label 'process_single'
    memory { 1.GB * task.attempt }
    time { 30.min * task.attempt }
    conda "${moduleDir}/../modules/environment.yml"
    cache false

    input:
    tuple val(meta), path(known), path(earlier, stageAs: 'the-folder-of-results')

    output:
    val meta

    script:
    """
    sweepflow assemble ${known} --earlier the-folder-of-results --outdir results --out stale.json
    """
}

// The files of some options, each as a process takes them.
def filesFor(settings, names) {
    return names.collect { name -> settings.files[name] ?: [] }
}

def populationsOf(meta, settings) {
    return settings.populations.collect { row -> [memberOf(meta, row.folder), settings + [contrasts: row.contrasts ?: []]] }
}

def memberOf(meta, folder) {
    return meta + [id: meta.set ? "${meta.set}/${folder}".toString() : folder, folder: folder]
}

// Those whose genotypes are needed: the populations and their contrasts.
def foldersOf(settings) {
    return settings.populations.collectMany { row -> [row.folder] + (row.contrasts ?: []) }.unique()
}

// A population is no contrast of its own.
def contrastsOf(meta, settings) {
    def own = settings.populations.find { row -> row.folder == meta.folder }.name
    return settings.options.fit.contrast ? [contrast: settings.options.fit.contrast - [own]] : [:]
}

def scansOf(meta, settings) {
    return settings.plan.scans.collect { scan -> [meta + [window_size: scan.window_size], settings + [scan: scan]] }
}

def hasData(settings) {
    return settings.plan.toy || settings.plan.files.vcf != null || settings.plan.files.plink != null
}

// Of PLINK's files, the first one's tables are enough to name the populations.
def listedFrom(settings) {
    return settings.files.plink ? settings.files.plink.take(1) + settings.companions.first() : settings.files.vcf
}

workflow PREPARATION {
    take:
    sets // [meta, settings]
    ending // gets the tasks' `warnings`

    main:
    TOY(sets.filter { _meta, settings -> settings.plan.toy }.map { meta, _settings -> meta })
    with_data = sets
        .join(TOY.out.data)
        .map { meta, settings, vcf, samples -> [meta, settings + [files: [samples: [samples]] + settings.files + [vcf: [vcf]], companions: [[]]]] }
        .mix(sets.filter { _meta, settings -> settings.files.vcf || settings.files.plink })

    POPULATIONS(with_data.map { meta, settings -> [meta, listedFrom(settings), settings.files.samples ?: [], settings.options.populations] })
    listed = with_data
        .join(POPULATIONS.out.populations)
        .map { meta, settings, listing -> [meta, settings + [populations: parsed(listing)]] }
        .mix(sets.filter { _meta, settings -> !hasData(settings) }.map { meta, settings -> [meta, settings + [populations: [[folder: 'all']]]] })
    CHECK_FOLDER(listed.map { meta, settings -> assembly(meta, settings, []) })
    checked = listed.join(CHECK_FOLDER.out.map { meta -> [meta] })
    chosen = checked.flatMap { meta, settings -> populationsOf(meta, settings) }

    SPLIT(checked.filter { _meta, settings -> hasData(settings) }.flatMap { meta, settings -> readingShards(meta, settings) })
    records = checked.join(gathered(SPLIT.out.records)).flatMap { meta, settings, shards ->
        foldersOf(settings).collect { folder -> [memberOf(meta, folder), settings, shards.flatten().findAll { path -> path.name == "${folder}.records" }] }
    }
    EXTRACT(
        records.map { meta, settings, paths ->
            def side = filesFor(settings, ['mask', 'exclude', 'ancestral', 'genetic_map'])
            def aliases = side.any() ? settings.files.contig_aliases?.first() : null
            [meta, paths, [], []] + side + [settings.options.extract + [contig_aliases: aliases]]
        }
    )
    // `genotypes` has a population's own file, and then those of its contrasts.
    extracted = chosen
        .flatMap { meta, settings -> ([meta.folder] + settings.contrasts).withIndex().collect { folder, index -> [memberOf(meta, folder), groupKey(meta, 1 + settings.contrasts.size()), index] } }
        .combine(EXTRACT.out.genotypes, by: 0)
        .map { _member, key, index, path -> [key, [index, path]] }
        .groupTuple()
        .map { key, pairs -> [key.getGroupTarget(), pairs.toSorted { pair -> pair[0] }.collect { pair -> pair[1] }] }
        .join(chosen)
        .flatMap { meta, genotypes, settings -> scansOf(meta, settings + [genotypes: genotypes]) }
    FIT(
        extracted.map { meta, settings ->
            [meta, settings.genotypes] + filesFor(settings, ['scenario', 'model', 'demography']) + [settings.options.fit + settings.history + meta.subMap('window_size') + contrastsOf(meta, settings)]
        }
    )

    // `simulated` has the inputs of SIMULATE. A fitted scenario holds what the user knows.
    fitted = extracted
        .join(FIT.out.scenario)
        .map { meta, settings, scenario, observation -> [meta, settings + [simulated: [[scenario], [observation], [], [:]]]] }
    given = chosen
        .filter { _meta, settings -> !hasData(settings) }
        .flatMap { meta, settings -> scansOf(meta, settings) }
        .map { meta, settings -> [meta, settings + [simulated: filesFor(settings, ['scenario', 'observation', 'demography']) + [settings.history + meta.subMap('window_size')]]] }

    EXTRACT.out.genotypes.mix(FIT.out.scenario).subscribe { made -> ending.warnings.addAll(loggedIn(made[1].parent, /^Warning: /)) }

    scans = fitted.mix(given)
    versions = TOY.out.versions.mix(POPULATIONS.out.versions, SPLIT.out.versions, EXTRACT.out.versions, FIT.out.versions)

    emit:
    scans // [meta, settings]
    versions
}

// From data sets to scans: a population at one window size, with its genotypes and its scenario.

include { EXTRACT } from '../modules/extract/main'
include { FIT } from '../modules/fit/main'
include { POPULATIONS } from '../modules/populations/main'
include { TOY } from '../modules/toy/main'
include { folderRefusal ; plannedNames } from './folders'

def populationMeta(meta, folder) {
    return meta + [id: meta.set ? "${meta.set}/${folder}".toString() : folder, folder: folder]
}

def scansOf(meta, settings) {
    return settings.window_sizes.collect { size -> [meta + [window_size: size], settings + [window_size: size]] }
}

def knowledge(settings) {
    return settings.subMap('scenario', 'window_size', 'species', 'demography', 'deme', 'demography_columns', 'generation_time', 'mutation_rate', 'recombination_rate')
}

workflow PREPARATION {
    take:
    sets // [meta, settings]

    main:
    TOY(sets.filter { _meta, settings -> settings.toy }.map { meta, _settings -> meta })
    def with_data = sets
        .join(TOY.out.data)
        .map { meta, settings, vcf, samples -> [meta, settings + [vcf: [vcf], samples: settings.samples ?: samples]] }
        .mix(sets.filter { _meta, settings -> settings.vcf })

    POPULATIONS(with_data.map { meta, settings -> [meta, settings.vcf, settings.samples, settings.subMap('population', 'population_column')] })
    def chosen = with_data
        .join(POPULATIONS.out.populations)
        .flatMap { meta, settings, listing ->
            def rows = new groovy.json.JsonSlurper().parseText(listing.text)
            def names = rows.collectEntries { row -> [row.folder, row.name] }
            def refusal = folderRefusal(settings, plannedNames(settings, names.keySet()))
            if (refusal) {
                error(refusal)
            }
            rows.collect { row -> [populationMeta(meta, row.folder), settings + [population: row.name, folders: names.keySet() as List, names: names]] }
        }

    EXTRACT(
        chosen.map { meta, settings ->
            def options = settings.subMap('population', 'population_column', 'region', 'mask_keep', 'map_columns', 'map_contigs', 'min_depth', 'min_gq')
            def aliases = settings.mask || settings.exclude || settings.ancestral || settings.genetic_map || !settings.genes ? settings.subMap('contig_aliases') : [:]
            [meta, settings.vcf, settings.indexes, settings.samples, settings.mask, settings.exclude, settings.ancestral, settings.genetic_map, options + aliases]
        }
    )
    def extracted = chosen.join(EXTRACT.out.genotypes).flatMap { meta, settings, genotypes -> scansOf(meta, settings + [genotypes: genotypes]) }
    FIT(
        extracted.map { meta, settings ->
            def options = knowledge(settings) + settings.subMap('phased', 'mispolarisation', 'seed') + [any_window_size: settings.one_model && settings.model as boolean]
            [meta, settings.genotypes, settings.scenario_file, settings.model, settings.demography_file, options]
        }
    )

    // A fitted scenario holds what the user knows. Without data, SIMULATE is told instead.
    def fitted = extracted
        .join(FIT.out.scenario)
        .map { meta, settings, scenario, observation ->
            [meta, settings + [scenario_file: scenario, observation: observation, demography_file: [], knowledge: [:]]]
        }
    def without_data = sets
        .filter { _meta, settings -> !settings.vcf && !settings.toy }
        .flatMap { meta, settings -> scansOf(populationMeta(meta, 'all'), settings + [folders: ['all']]) }
        .map { meta, settings -> [meta, settings + [knowledge: knowledge(settings)]] }

    scans = fitted.mix(without_data)
    versions = TOY.out.versions.mix(POPULATIONS.out.versions, EXTRACT.out.versions, FIT.out.versions)

    emit:
    scans // [meta, settings]
    versions
}

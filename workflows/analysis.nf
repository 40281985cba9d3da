// Training and scanning. They share a file because the strict parser of Nextflow 25.04 fails when
// two files include the same module.

include { BALANCE } from '../modules/balance/main'
include { CALL } from '../modules/call/main'
include { EXPLAIN } from '../modules/explain/main'
include { FEATURIZE ; FEATURIZE as FEATURIZE_GENOME ; FEATURIZE as FEATURIZE_NULL } from '../modules/featurize/main'
include { PREDICT as PREDICT_GENOME ; PREDICT as PREDICT_NULL } from '../modules/predict/main'
include { RANK } from '../modules/rank/main'
include { SIMULATE ; SIMULATE as SIMULATE_NULL } from '../modules/simulate/main'
include { TRAIN } from '../modules/train/main'
include { acrossSizes ; gathered ; genomeShards ; populationOf ; simulationShards ; withScan } from './shards'

// A model for each scan: the stored one, one trained on its scenario, or the first window size's.
workflow TRAINING {
    take:
    scans // [meta, settings]

    main:
    stored = scans.filter { _meta, settings -> settings.files.model }.map { meta, settings -> [meta, settings.files.model.first()] }
    untrained = scans.filter { _meta, settings -> settings.scan.trains }

    SIMULATE(untrained.flatMap { meta, settings -> simulationShards(meta, settings, false) })
    FEATURIZE(withScan(SIMULATE.out.simulations, untrained).map { meta, simulations, settings -> [meta, simulations, [], [], settings.options.featurize] })
    BALANCE(gathered(FEATURIZE.out.features).join(untrained).map { meta, features, settings -> [meta, features, settings.options.balance] })
    TRAIN(BALANCE.out.training.join(untrained).map { meta, training, settings -> [meta, training, settings.options.train] })

    borrowed = scans
        .filter { _meta, settings -> !settings.scan.trains && !settings.files.model }
        .map { meta, _settings -> [populationOf(meta), meta] }
        .combine(TRAIN.out.model.join(TRAIN.out.metrics).map { meta, model, tested -> [populationOf(meta), model, tested] }, by: 0)

    models = TRAIN.out.model.mix(stored, borrowed.map { _population, meta, model, _tested -> [meta, model] })
    metrics = TRAIN.out.metrics.mix(borrowed.map { _population, meta, _model, tested -> [meta, tested] })
    versions = SIMULATE.out.versions.mix(FEATURIZE.out.versions, BALANCE.out.versions, TRAIN.out.versions)

    emit:
    models
    metrics
    versions
}

// Scores for each scan's genome and for its null, and each population's calls from them all.
workflow SCAN {
    take:
    scans // [meta, settings]
    models // [meta, model]

    main:
    scanned = scans.filter { _meta, settings -> !settings.plan.train_only }

    FEATURIZE_GENOME(
        scanned.flatMap { meta, settings ->
            genomeShards(meta, settings).collect { shard ->
                [shard, settings.genotypes, settings.simulated.first(), settings.files.model ?: [], settings.options.featurize + shard.subMap('shard', 'shards')]
            }
        }
    )
    scoring = models.join(scanned).map { meta, model, settings -> [meta, [model, settings.options.predict]] }
    PREDICT_GENOME(withScan(FEATURIZE_GENOME.out.features, scoring).map { meta, features, rest -> [meta, features] + rest })

    SIMULATE_NULL(scanned.flatMap { meta, settings -> simulationShards(meta, settings, true) })
    FEATURIZE_NULL(withScan(SIMULATE_NULL.out.simulations, scanned).map { meta, simulations, settings -> [meta, simulations, [], settings.files.model ?: [], settings.options.featurize] })
    PREDICT_NULL(gathered(FEATURIZE_NULL.out.features).join(scoring).map { meta, features, rest -> [meta, features] + rest })

    scores = scanned
        .join(gathered(PREDICT_GENOME.out.scores))
        .join(PREDICT_NULL.out.scores)
        .map { meta, settings, genome, simulated -> [meta, settings, genome + [simulated]] }
    RANK(scores.map { meta, settings, paths -> [meta, paths, settings.genotypes] + settings.simulated.take(2) + [settings.options.rank] })
    CALL(
        acrossSizes(scores.join(RANK.out.ranking).map { meta, settings, paths, ranking -> [meta, settings, [scores: paths, ranking: ranking]] }).map { meta, settings, sizes ->
            def annotation = settings.files.genes ? settings.files.subMap('genes', 'contig_aliases') + (settings.files.gene_sets ? [gene_sets: settings.files.gene_sets] : [:]) : [:]
            def files = sizes.collectMany { each -> each.scores } + sizes.collect { each -> each.ranking } + annotation.collect { _name, paths -> paths.first() }
            [meta, files, settings.options.call + [last_are: ['variants'] * sizes.size() + (annotation.keySet() as List)]]
        }
    )

    read = scanned
        .join(gathered(FEATURIZE_GENOME.out.features))
        .join(models)
        .map { meta, settings, features, model -> [meta, settings, [features: features, model: model]] }
    EXPLAIN(
        acrossSizes(read)
            .join(CALL.out.calls)
            .map { meta, _settings, sizes, folder -> [meta, sizes.collectMany { each -> each.features }, sizes.collect { each -> each.model }.unique(), folder, [:]] }
    )

    calls = EXPLAIN.out.calls
    features = read.map { meta, _settings, own -> [meta, own.features] }
    versions = CALL.out.versions.mix(RANK.out.versions, EXPLAIN.out.versions, FEATURIZE_GENOME.out.versions, PREDICT_GENOME.out.versions, SIMULATE_NULL.out.versions, FEATURIZE_NULL.out.versions, PREDICT_NULL.out.versions)

    emit:
    calls
    features
    versions
}

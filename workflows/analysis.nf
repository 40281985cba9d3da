// Training and scanning. They share a file because the strict parser of Nextflow 25.04 fails when
// two files include the same module.

include { BALANCE } from '../modules/balance/main'
include { CALL } from '../modules/call/main'
include { FEATURIZE ; FEATURIZE as FEATURIZE_GENOME ; FEATURIZE as FEATURIZE_NULL } from '../modules/featurize/main'
include { PREDICT as PREDICT_GENOME ; PREDICT as PREDICT_NULL } from '../modules/predict/main'
include { SIMULATE ; SIMULATE as SIMULATE_NULL } from '../modules/simulate/main'
include { TRAIN } from '../modules/train/main'
include { gathered ; genomeShards ; simulationShards ; withPopulation } from './shards'

// A model for each population: the stored one, or one trained on simulations of its scenario.
workflow TRAINING {
    take:
    populations // [meta, settings]

    main:
    def stored = populations.filter { _meta, settings -> settings.model }.map { meta, settings -> [meta, settings.model] }
    def untrained = populations.filter { _meta, settings -> !settings.model }

    SIMULATE(untrained.flatMap { meta, settings -> simulationShards(meta, settings, false) })
    FEATURIZE(withPopulation(SIMULATE.out.simulations, untrained).map { meta, simulations, settings -> [meta, simulations, [], [], settings.subMap('architecture', 'phased')] })
    BALANCE(gathered(FEATURIZE.out.features).join(untrained).map { meta, features, settings -> [meta, features, settings.subMap('seed')] })
    TRAIN(BALANCE.out.training.join(untrained).map { meta, training, settings -> [meta, training, settings.subMap('architecture', 'seed')] })

    models = TRAIN.out.model.mix(stored)
    metrics = TRAIN.out.metrics
    versions = SIMULATE.out.versions.mix(FEATURIZE.out.versions, BALANCE.out.versions, TRAIN.out.versions)

    emit:
    models
    metrics
    versions
}

// Scores for each population's genome and for its null, and the calls from the two.
workflow SCAN {
    take:
    populations // [meta, settings]
    models // [meta, model]

    main:
    def scanned = populations.filter { _meta, settings -> !settings.train_only }

    FEATURIZE_GENOME(
        scanned.flatMap { meta, settings ->
            genomeShards(meta, settings).collect { shard ->
                [shard, settings.genotypes, settings.scenario_file, settings.model, settings.subMap('architecture') + shard.subMap('shard', 'shards')]
            }
        }
    )
    PREDICT_GENOME(withPopulation(FEATURIZE_GENOME.out.features, models))

    SIMULATE_NULL(scanned.flatMap { meta, settings -> simulationShards(meta, settings, true) })
    FEATURIZE_NULL(withPopulation(SIMULATE_NULL.out.simulations, scanned).map { meta, simulations, settings -> [meta, simulations, [], settings.model, settings.subMap('architecture')] })
    PREDICT_NULL(gathered(FEATURIZE_NULL.out.features).join(models))

    CALL(
        gathered(PREDICT_GENOME.out.scores)
            .join(PREDICT_NULL.out.scores)
            .join(scanned)
            .map { meta, genome, simulated, settings -> [meta, genome + [simulated], settings.subMap('fdr', 'prevalence')] }
    )

    calls = CALL.out.calls
    versions = CALL.out.versions.mix(FEATURIZE_GENOME.out.versions, PREDICT_GENOME.out.versions, SIMULATE_NULL.out.versions, FEATURIZE_NULL.out.versions, PREDICT_NULL.out.versions)

    emit:
    calls
    versions
}

class: GalaxyWorkflow
label: Selective sweeps in one population, step by step
doc: Fits a scenario to a VCF, trains a classifier on simulations of it, and scans the genome.
license: MIT
inputs:
  vcf: {type: data, doc: "The genotypes, as VCF or BCF"}
  samples: {type: data, optional: true, doc: Samples and their populations}
  population: {type: string, optional: true, doc: "Which to analyse, if there are several"}
  mask: {type: data, optional: true, doc: The accessible bases}
  genes: {type: data, optional: true, doc: "An annotation, to name the genes"}
  gene_sets: {type: data, optional: true, doc: "Sets of those genes, as GMT"}
  window_size: {type: int, optional: true, doc: In bp. It is otherwise chosen from the data}
  architecture: {type: string, default: density, doc: The classifier}
  replicates: {type: int, optional: true, doc: Simulations per class}
outputs:
  report: {outputSource: plot/report}
  regions: {outputSource: call/sweeps}
  candidates: {outputSource: call/candidates}
  variants: {outputSource: call/variant_table}
  windows: {outputSource: call/windows}
  model: {outputSource: train/model}
steps:
  extract:
    tool_id: sweepflow_extract
    in: {vcf: vcf, samples: samples, population: population, filters|mask: mask}
  fit:
    tool_id: sweepflow_fit
    in: {genotypes: extract/genotypes, window_size: window_size}
  simulate_training:
    tool_id: sweepflow_simulate
    in: {scenario: fit/fitted, observation: fit/observation, replicates: replicates, architecture: architecture}
  simulate_null:
    tool_id: sweepflow_simulate
    in: {scenario: fit/fitted, observation: fit/observation, replicates: replicates}
    state: {"null": true}
  featurize_training:
    tool_id: sweepflow_featurize
    in: {sources: simulate_training/simulations, architecture: architecture}
  featurize_null:
    tool_id: sweepflow_featurize
    in: {sources: simulate_null/simulations, architecture: architecture}
  featurize_genome:
    tool_id: sweepflow_featurize
    in: {sources: extract/genotypes, scenario: fit/fitted, architecture: architecture}
  balance:
    tool_id: sweepflow_balance
    in: {features: featurize_training/features}
  train:
    tool_id: sweepflow_train
    in: {training: balance/training, architecture: architecture}
  predict_genome:
    tool_id: sweepflow_predict
    in: {features: featurize_genome/features, model: train/model}
  predict_null:
    tool_id: sweepflow_predict
    in: {features: featurize_null/features, model: train/model}
  rank:
    tool_id: sweepflow_rank
    in:
      genome_scores: predict_genome/scores
      null_scores: predict_null/scores
      genotypes: extract/genotypes
      scenario: fit/fitted
      observation: fit/observation
      replicates: replicates
  call:
    tool_id: sweepflow_call
    in:
      genome_scores: predict_genome/scores
      null_scores: predict_null/scores
      variants: rank/ranking
      genes: genes
      gene_sets: gene_sets
  explain:
    tool_id: sweepflow_explain
    in:
      features: featurize_genome/features
      model: train/model
      summary: call/summary
      windows: call/windows
      candidates: call/candidates
      sweeps: call/sweeps
  plot:
    tool_id: sweepflow_plot
    in:
      populations_0|summary: call/summary
      populations_0|windows: call/windows
      populations_0|candidates: call/candidates
      populations_0|sweeps: call/sweeps
      populations_0|explanations: explain/explanations
      genes: genes
    state:
      populations: [{}]

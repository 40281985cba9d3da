# Scaled: N0 7229; theta per frame 271.478 to 457.075; rho per frame 151.436 to 667.96; alpha 143.525 to 2891.6; age in 4 N0 generations 0 to 0.0174194
format_version: 1
notes: ['Fitted to 28 windows of 10,000 bp.', Only bandpass and exchangeable use the ancestral alleles
    of 100% of the SNPs. Simulations get 2% of them wrong.]
sample_size: 12
window_size: 10000
rates_known: true
mutation_rate:
  log_uniform: [8.535e-08, 1.437e-07]
recombination_rate:
  log_uniform: [4.761e-08, 2.1e-07]
mutation_variation:
- block: 10000
  spread:
    uniform: [0.0, 0.207]
- block: 50000
  spread:
    uniform: [0.0, 0.207]
recombination_variation:
- block: 250
  spread:
    uniform: [0.0, 0.36]
- block: 20000
  spread:
    uniform: [0.059, 0.78]
mutation_profile: []
recombination_profile: []
sweeps:
  selection_coefficient:
    log_uniform: [0.009927, 0.2]
  age:
    uniform: [0.0, 503.7]
  start_frequency:
    uniform: [0.005, 0.15]
  incomplete_fraction: 0.35
  final_frequency:
    uniform: [0.6, 1.0]
  offset:
    uniform: [0.0, 1.0]
  linked_windows: [0, 1, 2, 3, 4, 6, 7, 8, 9, 10]
  distant_fraction: 0.25
  distance:
    log_uniform: [5000.0, 300000.0]
observation:
  minimum_minor_count: 1
  thinned_fraction: 0.15
  thinned_edge_fraction: 0.35
  added_gap_fraction: 0.1
  phased: false
  polarised_fraction: 1.0
  mispolarised_fraction: 0.02
  file: scenario.observation
  checksum: sha256-85d665f1b202ab7f
  mean_map_rate: 1.0e-07
  skipped_contigs: {}
size_factor:
  log_uniform: [0.8187, 1.221]
histories:
- - {generations_ago: 0.0, size: 7229.0}
  - {generations_ago: 60.91, size: 7344.0}
  - {generations_ago: 177.7, size: 7540.0}
  - {generations_ago: 456.9, size: 7487.0}
  - {generations_ago: 1117.0, size: 6408.0}
  - {generations_ago: 2538.0, size: 4964.0}
  - {generations_ago: 6091.0, size: 4569.0}
  - {generations_ago: 15230.0, size: 4481.0}
- - {generations_ago: 0.0, size: 2459.0}
  - {generations_ago: 60.91, size: 3779.0}
  - {generations_ago: 177.7, size: 9761.0}
  - {generations_ago: 456.9, size: 15100.0}
  - {generations_ago: 1117.0, size: 4074.0}
  - {generations_ago: 2538.0, size: 5695.0}
  - {generations_ago: 6091.0, size: 5309.0}
  - {generations_ago: 15230.0, size: 2573.0}
- - {generations_ago: 0.0, size: 3661.0}
  - {generations_ago: 60.91, size: 6271.0}
  - {generations_ago: 177.7, size: 8103.0}
  - {generations_ago: 456.9, size: 8463.0}
  - {generations_ago: 1117.0, size: 5415.0}
  - {generations_ago: 2538.0, size: 6966.0}
  - {generations_ago: 6091.0, size: 4189.0}
  - {generations_ago: 15230.0, size: 4064.0}
- - {generations_ago: 0.0, size: 6306.0}
  - {generations_ago: 60.91, size: 3970.0}
  - {generations_ago: 177.7, size: 7817.0}
  - {generations_ago: 456.9, size: 9374.0}
  - {generations_ago: 1117.0, size: 8683.0}
  - {generations_ago: 2538.0, size: 4995.0}
  - {generations_ago: 6091.0, size: 4272.0}
  - {generations_ago: 15230.0, size: 4435.0}
- - {generations_ago: 0.0, size: 3413.0}
  - {generations_ago: 60.91, size: 2953.0}
  - {generations_ago: 177.7, size: 15970.0}
  - {generations_ago: 456.9, size: 71730.0}
  - {generations_ago: 1117.0, size: 8141.0}
  - {generations_ago: 2538.0, size: 2996.0}
  - {generations_ago: 6091.0, size: 6245.0}
  - {generations_ago: 15230.0, size: 6479.0}
- - {generations_ago: 0.0, size: 3222.0}
  - {generations_ago: 60.91, size: 4054.0}
  - {generations_ago: 177.7, size: 5008.0}
  - {generations_ago: 456.9, size: 35660.0}
  - {generations_ago: 1117.0, size: 9304.0}
  - {generations_ago: 2538.0, size: 2674.0}
  - {generations_ago: 6091.0, size: 5880.0}
  - {generations_ago: 15230.0, size: 6131.0}
- - {generations_ago: 0.0, size: 18860.0}
  - {generations_ago: 60.91, size: 36900.0}
  - {generations_ago: 177.7, size: 22340.0}
  - {generations_ago: 456.9, size: 4334.0}
  - {generations_ago: 1117.0, size: 4616.0}
  - {generations_ago: 2538.0, size: 7640.0}
  - {generations_ago: 6091.0, size: 4884.0}
  - {generations_ago: 15230.0, size: 3509.0}
- - {generations_ago: 0.0, size: 14630.0}
  - {generations_ago: 60.91, size: 13920.0}
  - {generations_ago: 177.7, size: 5685.0}
  - {generations_ago: 456.9, size: 5501.0}
  - {generations_ago: 1117.0, size: 5651.0}
  - {generations_ago: 2538.0, size: 5393.0}
  - {generations_ago: 6091.0, size: 3477.0}
  - {generations_ago: 15230.0, size: 6497.0}
- - {generations_ago: 0.0, size: 3865.0}
  - {generations_ago: 60.91, size: 8945.0}
  - {generations_ago: 177.7, size: 11160.0}
  - {generations_ago: 456.9, size: 4066.0}
  - {generations_ago: 1117.0, size: 5459.0}
  - {generations_ago: 2538.0, size: 2874.0}
  - {generations_ago: 6091.0, size: 8824.0}
  - {generations_ago: 15230.0, size: 3504.0}
- - {generations_ago: 0.0, size: 3159.0}
  - {generations_ago: 60.91, size: 9986.0}
  - {generations_ago: 177.7, size: 13830.0}
  - {generations_ago: 456.9, size: 6124.0}
  - {generations_ago: 1117.0, size: 5989.0}
  - {generations_ago: 2538.0, size: 5666.0}
  - {generations_ago: 6091.0, size: 5947.0}
  - {generations_ago: 15230.0, size: 2035.0}
- - {generations_ago: 0.0, size: 36250.0}
  - {generations_ago: 60.91, size: 11750.0}
  - {generations_ago: 177.7, size: 12800.0}
  - {generations_ago: 456.9, size: 6230.0}
  - {generations_ago: 1117.0, size: 5308.0}
  - {generations_ago: 2538.0, size: 12270.0}
  - {generations_ago: 6091.0, size: 3516.0}
  - {generations_ago: 15230.0, size: 5465.0}
- - {generations_ago: 0.0, size: 3230.0}
  - {generations_ago: 60.91, size: 12490.0}
  - {generations_ago: 177.7, size: 10970.0}
  - {generations_ago: 456.9, size: 5818.0}
  - {generations_ago: 1117.0, size: 9494.0}
  - {generations_ago: 2538.0, size: 5815.0}
  - {generations_ago: 6091.0, size: 5600.0}
  - {generations_ago: 15230.0, size: 2712.0}
- - {generations_ago: 0.0, size: 50960.0}
  - {generations_ago: 60.91, size: 11410.0}
  - {generations_ago: 177.7, size: 9022.0}
  - {generations_ago: 456.9, size: 4084.0}
  - {generations_ago: 1117.0, size: 5534.0}
  - {generations_ago: 2538.0, size: 9424.0}
  - {generations_ago: 6091.0, size: 4904.0}
  - {generations_ago: 15230.0, size: 2285.0}

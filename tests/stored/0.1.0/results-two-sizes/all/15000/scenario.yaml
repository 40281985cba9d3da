# Scaled: N0 8387; theta per frame 377.958 to 662.59; rho per frame 183.887 to 1666.71; alpha 139.375 to 5032.2; age in 4 N0 generations 0 to 0.0179385
format_version: 1
notes: ['Fitted to 22 windows of 15,000 bp.', Only bandpass and exchangeable use the ancestral alleles
    of 100% of the SNPs. Simulations get 2% of them wrong.]
sample_size: 12
window_size: 15000
rates_known: true
mutation_rate:
  log_uniform: [6.828e-08, 1.197e-07]
recombination_rate:
  log_uniform: [3.322e-08, 3.011e-07]
mutation_variation:
- block: 15000
  spread:
    uniform: [0.0, 0.24]
- block: 75000
  spread:
    uniform: [0.0, 0.24]
recombination_variation:
- block: 375
  spread:
    uniform: [0.0, 0.381]
- block: 30000
  spread:
    uniform: [0.819, 1.581]
mutation_profile: []
recombination_profile: []
sweeps:
  selection_coefficient:
    log_uniform: [0.008309, 0.3]
  age:
    uniform: [0.0, 601.8]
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
    log_uniform: [7500.0, 450000.0]
observation:
  minimum_minor_count: 1
  thinned_fraction: 0.15
  thinned_edge_fraction: 0.35
  added_gap_fraction: 0.1
  phased: false
  polarised_fraction: 1.0
  mispolarised_fraction: 0.02
  file: scenario.observation
  checksum: sha256-a21d18ad5219d44f
  mean_map_rate: 1.0e-07
  skipped_contigs: {}
size_factor:
  log_uniform: [0.8187, 1.221]
histories:
- - {generations_ago: 0.0, size: 8387.0}
  - {generations_ago: 72.2, size: 8568.0}
  - {generations_ago: 210.5, size: 8939.0}
  - {generations_ago: 541.5, size: 9214.0}
  - {generations_ago: 1324.0, size: 8377.0}
  - {generations_ago: 3008.0, size: 6474.0}
  - {generations_ago: 7220.0, size: 5274.0}
  - {generations_ago: 18050.0, size: 4919.0}
- - {generations_ago: 0.0, size: 3233.0}
  - {generations_ago: 72.2, size: 4961.0}
  - {generations_ago: 210.5, size: 12970.0}
  - {generations_ago: 541.5, size: 20790.0}
  - {generations_ago: 1324.0, size: 5996.0}
  - {generations_ago: 3008.0, size: 8106.0}
  - {generations_ago: 7220.0, size: 5994.0}
  - {generations_ago: 18050.0, size: 2678.0}
- - {generations_ago: 0.0, size: 3568.0}
  - {generations_ago: 72.2, size: 6314.0}
  - {generations_ago: 210.5, size: 8713.0}
  - {generations_ago: 541.5, size: 10270.0}
  - {generations_ago: 1324.0, size: 7948.0}
  - {generations_ago: 3008.0, size: 9982.0}
  - {generations_ago: 7220.0, size: 4420.0}
  - {generations_ago: 18050.0, size: 3778.0}
- - {generations_ago: 0.0, size: 7143.0}
  - {generations_ago: 72.2, size: 4638.0}
  - {generations_ago: 210.5, size: 9876.0}
  - {generations_ago: 541.5, size: 12780.0}
  - {generations_ago: 1324.0, size: 11820.0}
  - {generations_ago: 3008.0, size: 6084.0}
  - {generations_ago: 7220.0, size: 4950.0}
  - {generations_ago: 18050.0, size: 5085.0}
- - {generations_ago: 0.0, size: 3047.0}
  - {generations_ago: 72.2, size: 2830.0}
  - {generations_ago: 210.5, size: 18340.0}
  - {generations_ago: 541.5, size: 100200.0}
  - {generations_ago: 1324.0, size: 13730.0}
  - {generations_ago: 3008.0, size: 4714.0}
  - {generations_ago: 7220.0, size: 6096.0}
  - {generations_ago: 18050.0, size: 4686.0}
- - {generations_ago: 0.0, size: 4078.0}
  - {generations_ago: 72.2, size: 5151.0}
  - {generations_ago: 210.5, size: 6450.0}
  - {generations_ago: 541.5, size: 47860.0}
  - {generations_ago: 1324.0, size: 13140.0}
  - {generations_ago: 3008.0, size: 4109.0}
  - {generations_ago: 7220.0, size: 6829.0}
  - {generations_ago: 18050.0, size: 6207.0}
- - {generations_ago: 0.0, size: 29140.0}
  - {generations_ago: 72.2, size: 55890.0}
  - {generations_ago: 210.5, size: 32680.0}
  - {generations_ago: 541.5, size: 5967.0}
  - {generations_ago: 1324.0, size: 6557.0}
  - {generations_ago: 3008.0, size: 10370.0}
  - {generations_ago: 7220.0, size: 5810.0}
  - {generations_ago: 18050.0, size: 3936.0}
- - {generations_ago: 0.0, size: 17360.0}
  - {generations_ago: 72.2, size: 16660.0}
  - {generations_ago: 210.5, size: 6981.0}
  - {generations_ago: 541.5, size: 7425.0}
  - {generations_ago: 1324.0, size: 8553.0}
  - {generations_ago: 3008.0, size: 7624.0}
  - {generations_ago: 7220.0, size: 3871.0}
  - {generations_ago: 18050.0, size: 6663.0}
- - {generations_ago: 0.0, size: 3916.0}
  - {generations_ago: 72.2, size: 9595.0}
  - {generations_ago: 210.5, size: 13170.0}
  - {generations_ago: 541.5, size: 5549.0}
  - {generations_ago: 1324.0, size: 8795.0}
  - {generations_ago: 3008.0, size: 4176.0}
  - {generations_ago: 7220.0, size: 10830.0}
  - {generations_ago: 18050.0, size: 3947.0}
- - {generations_ago: 0.0, size: 4787.0}
  - {generations_ago: 72.2, size: 14090.0}
  - {generations_ago: 210.5, size: 17690.0}
  - {generations_ago: 541.5, size: 7088.0}
  - {generations_ago: 1324.0, size: 6752.0}
  - {generations_ago: 3008.0, size: 6081.0}
  - {generations_ago: 7220.0, size: 5568.0}
  - {generations_ago: 18050.0, size: 1873.0}
- - {generations_ago: 0.0, size: 14920.0}
  - {generations_ago: 72.2, size: 5062.0}
  - {generations_ago: 210.5, size: 6824.0}
  - {generations_ago: 541.5, size: 4655.0}
  - {generations_ago: 1324.0, size: 5543.0}
  - {generations_ago: 3008.0, size: 14180.0}
  - {generations_ago: 7220.0, size: 3879.0}
  - {generations_ago: 18050.0, size: 5715.0}
- - {generations_ago: 0.0, size: 6643.0}
  - {generations_ago: 72.2, size: 22550.0}
  - {generations_ago: 210.5, size: 16620.0}
  - {generations_ago: 541.5, size: 7057.0}
  - {generations_ago: 1324.0, size: 10420.0}
  - {generations_ago: 3008.0, size: 6618.0}
  - {generations_ago: 7220.0, size: 6544.0}
  - {generations_ago: 18050.0, size: 3189.0}
- - {generations_ago: 0.0, size: 65750.0}
  - {generations_ago: 72.2, size: 14760.0}
  - {generations_ago: 210.5, size: 11950.0}
  - {generations_ago: 541.5, size: 5842.0}
  - {generations_ago: 1324.0, size: 8810.0}
  - {generations_ago: 3008.0, size: 12870.0}
  - {generations_ago: 7220.0, size: 5864.0}
  - {generations_ago: 18050.0, size: 2721.0}

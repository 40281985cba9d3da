# Scaled: N0 9785; theta per frame 220.436 to 303.961; rho per frame 195.401 to 337.759; alpha 97.85 to 2334.7; age in 4 N0 generations 0 to 0.127747
format_version: 1
notes: ['Fitted to 80 windows of 50,000 bp.', The scan can use the ancestral alleles of 100% of the SNPs.
    Simulations get 2% of them wrong.]
sample_size: 24
window_size: 50000
segment_windows: 33
rates_known: false
mutation_rate:
  log_uniform: [1.024e-08, 1.412e-08]
recombination_rate:
  log_uniform: [9.077e-09, 1.569e-08]
mutation_factor: 1.0
recombination_factor: 1.0
conversion_rate: 0.0
conversion_length: 2500.0
mutation_variation:
- block: 50000
  spread:
    uniform: [0.0, 0.207]
- block: 250000
  spread:
    uniform: [0.0, 0.2478]
- block: 2200000
  spread:
    uniform: [0.0, 0.2487]
recombination_variation:
- block: 1250
  spread:
    uniform: [0.0, 1.37]
- block: 100000
  spread:
    uniform: [0.0, 0.5279]
- block: 2200000
  spread:
    uniform: [0.0, 0.4536]
mutation_profile: []
recombination_profile: []
background_fraction: 0.3
linked_selection: 0.0
introgressed_snps: 0.0
introgressed_length: 28140.0
sweeps:
  selection_coefficient:
    log_uniform: [0.005, 0.1193]
  age:
    truncated_exponential: [2000.0, 5000.0]
  start_frequency:
    uniform: [0.005, 0.15]
  incomplete_fraction: 0.4
  final_frequency:
    uniform: [0.3, 1.0]
  offset:
    uniform: [0.0, 1.0]
  linked_windows: [0, 1, 2, 3, 4, 6, 7, 8, 9, 10]
  distant_fraction: 0.25
  distance:
    log_uniform: [25000.0, 1500000.0]
  second_fraction: 0.8
observation:
  minimum_minor_count: 1
  rare_allele_loss: 0.0
  rare_allele_reach: 1.613
  minimum_spacing: 1
  inbreeding: 0.0
  heterozygote_loss: 0.0
  allele_error:
    uniform: [0.0, 0.001526]
  switch_error: 0.0
  decoy_fraction: 0.5
  thinned_fraction: 0.3
  thinned_edge_fraction: 0.7
  added_gap_fraction: 0.1
  phased: false
  polarised_fraction: 1.0
  mispolarised_fraction: 0.02
  file: scenario.observation
  checksum: sha256-9d8b5cef86f6f232
  contigs: []
  skipped_contigs: {}
size_factor: 1.0
histories:
- - {generations_ago: 0.0, size: 9785.0}
  - {generations_ago: 13.44, size: 12410.0}
  - {generations_ago: 53.76, size: 8623.0}
  - {generations_ago: 161.3, size: 7506.0}
  - {generations_ago: 470.4, size: 9439.0}
  - {generations_ago: 1210.0, size: 11280.0}
  - {generations_ago: 2957.0, size: 8297.0}
  - {generations_ago: 6720.0, size: 12890.0}
  - {generations_ago: 16130.0, size: 8425.0}
  - {generations_ago: 40320.0, size: 12200.0}
- - {generations_ago: 0.0, size: 7206.0}
  - {generations_ago: 12.27, size: 20620.0}
  - {generations_ago: 49.08, size: 10510.0}
  - {generations_ago: 147.2, size: 6468.0}
  - {generations_ago: 429.5, size: 14560.0}
  - {generations_ago: 1104.0, size: 14450.0}
  - {generations_ago: 2699.0, size: 7714.0}
  - {generations_ago: 6135.0, size: 13700.0}
  - {generations_ago: 14720.0, size: 8519.0}
  - {generations_ago: 36810.0, size: 9986.0}
- - {generations_ago: 0.0, size: 29370.0}
  - {generations_ago: 13.99, size: 32210.0}
  - {generations_ago: 55.96, size: 20810.0}
  - {generations_ago: 167.9, size: 8062.0}
  - {generations_ago: 489.7, size: 11430.0}
  - {generations_ago: 1259.0, size: 11080.0}
  - {generations_ago: 3078.0, size: 6991.0}
  - {generations_ago: 6996.0, size: 14380.0}
  - {generations_ago: 16790.0, size: 9245.0}
  - {generations_ago: 41970.0, size: 9457.0}
- - {generations_ago: 0.0, size: 17490.0}
  - {generations_ago: 12.12, size: 9353.0}
  - {generations_ago: 48.46, size: 3877.0}
  - {generations_ago: 145.4, size: 3845.0}
  - {generations_ago: 424.0, size: 19670.0}
  - {generations_ago: 1090.0, size: 14370.0}
  - {generations_ago: 2665.0, size: 6455.0}
  - {generations_ago: 6058.0, size: 13310.0}
  - {generations_ago: 14540.0, size: 8727.0}
  - {generations_ago: 36350.0, size: 13370.0}
- - {generations_ago: 0.0, size: 32320.0}
  - {generations_ago: 17.48, size: 75460.0}
  - {generations_ago: 69.93, size: 31740.0}
  - {generations_ago: 209.8, size: 6105.0}
  - {generations_ago: 611.9, size: 10080.0}
  - {generations_ago: 1574.0, size: 8639.0}
  - {generations_ago: 3846.0, size: 11480.0}
  - {generations_ago: 8742.0, size: 12270.0}
  - {generations_ago: 20980.0, size: 7822.0}
  - {generations_ago: 52450.0, size: 12580.0}
- - {generations_ago: 0.0, size: 27600.0}
  - {generations_ago: 12.99, size: 30690.0}
  - {generations_ago: 51.95, size: 12600.0}
  - {generations_ago: 155.8, size: 6063.0}
  - {generations_ago: 454.5, size: 4795.0}
  - {generations_ago: 1169.0, size: 15850.0}
  - {generations_ago: 2857.0, size: 10930.0}
  - {generations_ago: 6493.0, size: 11120.0}
  - {generations_ago: 15580.0, size: 8445.0}
  - {generations_ago: 38960.0, size: 12690.0}
- - {generations_ago: 0.0, size: 19100.0}
  - {generations_ago: 10.6, size: 17490.0}
  - {generations_ago: 42.4, size: 8803.0}
  - {generations_ago: 127.2, size: 7833.0}
  - {generations_ago: 371.0, size: 8227.0}
  - {generations_ago: 954.1, size: 5234.0}
  - {generations_ago: 2332.0, size: 9374.0}
  - {generations_ago: 5301.0, size: 12460.0}
  - {generations_ago: 12720.0, size: 10070.0}
  - {generations_ago: 31800.0, size: 11240.0}
- - {generations_ago: 0.0, size: 6501.0}
  - {generations_ago: 14.71, size: 5546.0}
  - {generations_ago: 58.85, size: 5277.0}
  - {generations_ago: 176.6, size: 6627.0}
  - {generations_ago: 514.9, size: 9148.0}
  - {generations_ago: 1324.0, size: 18520.0}
  - {generations_ago: 3237.0, size: 6911.0}
  - {generations_ago: 7356.0, size: 13050.0}
  - {generations_ago: 17660.0, size: 8602.0}
  - {generations_ago: 44140.0, size: 13510.0}
- - {generations_ago: 0.0, size: 4489.0}
  - {generations_ago: 14.42, size: 5940.0}
  - {generations_ago: 57.69, size: 5080.0}
  - {generations_ago: 173.1, size: 6314.0}
  - {generations_ago: 504.8, size: 11090.0}
  - {generations_ago: 1298.0, size: 7635.0}
  - {generations_ago: 3173.0, size: 9918.0}
  - {generations_ago: 7211.0, size: 14190.0}
  - {generations_ago: 17310.0, size: 8166.0}
  - {generations_ago: 43270.0, size: 12590.0}
- - {generations_ago: 0.0, size: 4380.0}
  - {generations_ago: 12.92, size: 14550.0}
  - {generations_ago: 51.66, size: 16270.0}
  - {generations_ago: 155.0, size: 7853.0}
  - {generations_ago: 452.1, size: 16150.0}
  - {generations_ago: 1162.0, size: 17150.0}
  - {generations_ago: 2841.0, size: 6682.0}
  - {generations_ago: 6458.0, size: 10570.0}
  - {generations_ago: 15500.0, size: 8527.0}
  - {generations_ago: 38750.0, size: 15520.0}
- - {generations_ago: 0.0, size: 6393.0}
  - {generations_ago: 17.1, size: 12520.0}
  - {generations_ago: 68.39, size: 7684.0}
  - {generations_ago: 205.2, size: 6520.0}
  - {generations_ago: 598.4, size: 7131.0}
  - {generations_ago: 1539.0, size: 11700.0}
  - {generations_ago: 3761.0, size: 8414.0}
  - {generations_ago: 8549.0, size: 15730.0}
  - {generations_ago: 20520.0, size: 7538.0}
  - {generations_ago: 51290.0, size: 14870.0}
- - {generations_ago: 0.0, size: 5734.0}
  - {generations_ago: 9.803, size: 3428.0}
  - {generations_ago: 39.21, size: 5953.0}
  - {generations_ago: 117.6, size: 7128.0}
  - {generations_ago: 343.1, size: 8207.0}
  - {generations_ago: 882.3, size: 12480.0}
  - {generations_ago: 2157.0, size: 8648.0}
  - {generations_ago: 4902.0, size: 11750.0}
  - {generations_ago: 11760.0, size: 8686.0}
  - {generations_ago: 29410.0, size: 11740.0}
- - {generations_ago: 0.0, size: 11560.0}
  - {generations_ago: 25.52, size: 22080.0}
  - {generations_ago: 102.1, size: 9142.0}
  - {generations_ago: 306.3, size: 17490.0}
  - {generations_ago: 893.4, size: 10730.0}
  - {generations_ago: 2297.0, size: 11100.0}
  - {generations_ago: 5615.0, size: 5583.0}
  - {generations_ago: 12760.0, size: 19870.0}
  - {generations_ago: 30630.0, size: 9080.0}
  - {generations_ago: 76570.0, size: 12980.0}
other_kinds: []

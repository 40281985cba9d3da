# The constant-size scenario of Kern and Schrider (2018), with moderate selection. The frame, theta
# and rho are those of Schrider and Kern (2016). Only scaled values are published; they are put in
# natural units with discoal's default population size.
sample_size: 60
window_size: 10000
rates_known: false
# theta per frame from 528 to 1584
mutation_rate: {uniform: [1.2e-9, 3.6e-9]}
# rho per frame 880
recombination_rate: 2.0e-9
sweeps:
  # alpha from 250 to 2500
  selection_coefficient: {uniform: [1.25e-4, 1.25e-3]}
  # up to 0.025 in units of 4 N0 generations
  age: {uniform: [0, 100000]}
  start_frequency: {uniform: [0, 0.2]}
histories:
- - {generations_ago: 0, size: 1000000}

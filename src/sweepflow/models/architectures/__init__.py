"""One module for each entry of the registry.

It has `train(training, validation, seed)`, which returns its weights, and `predict(weights,
arrays)`, which returns `logits` and perhaps `range_logits`. A network also has `network_inputs`,
`trained_network` and `input_names`, by which it is explained; for those that read SNPs, see
`snp_network`.
"""

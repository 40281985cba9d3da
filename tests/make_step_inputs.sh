#!/usr/bin/env bash
# Make every step's input in the current folder, for the nf-tests and the Galaxy wrappers' tests.
# An argument gives the replicates to train on.
set -euo pipefail

sweepflow toy --outdir .
head -c 20000 toy.vcf.gz > truncated.vcf.gz
printf 'chr1\t1020000\t1030000\tPLANTED\n' > genes.bed
printf 'planted_set\tNA\tPLANTED\n' > sets.gmt
sed "s/north/it's \$(north)/" toy.samples.tsv > awkward.samples.tsv
sweepflow extract --vcf toy.vcf.gz --samples toy.samples.tsv --population north --out genotypes
sweepflow fit genotypes --window-size 50000 --out scenario.yaml
sweepflow simulate --scenario scenario.yaml --replicates "${1:-150}" --architecture extra-trees --out training.simulations
sweepflow simulate --scenario scenario.yaml --replicates 150 --null --out null.simulations
sweepflow featurize genotypes --scenario scenario.yaml --architecture extra-trees --out genome.features
for purpose in training null; do
    sweepflow featurize $purpose.simulations --architecture extra-trees --out $purpose.features
done
sweepflow balance training.features --out balanced
sweepflow train balanced --architecture extra-trees --out model
for source in genome null; do
    sweepflow predict $source.features --model model --out $source.scores
done
sweepflow rank genome.scores null.scores --genotypes genotypes --scenario scenario.yaml --replicates 150 --out ranking
sweepflow call genome.scores null.scores --outdir calls

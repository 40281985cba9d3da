#!/usr/bin/env bash
# Write galaxy/test-data again: the files that the wrappers' tests name, each under 1 MB.
set -euo pipefail

project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"
"$project/tests/make_step_inputs.sh" 25
sweepflow run --vcf toy.vcf.gz --samples toy.samples.tsv --population north --window-size 50000 \
    --architecture extra-trees --replicates 150 --outdir run
cp run/north/windows.tsv expected.windows.tsv

rm -rf "$project/galaxy/test-data"
mkdir "$project/galaxy/test-data"
sed -nE 's/.* (value="([^"]+)" ftype|file="(expected[^"]+)").*/\2\3/p' "$project"/galaxy/*.xml | sort -u |
    xargs cp --parents --target-directory "$project/galaxy/test-data"

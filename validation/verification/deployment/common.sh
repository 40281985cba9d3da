# shellcheck shell=bash
# Shared by the scripts of this folder, which really run what docs/deployment.md describes.
# WORK names the folder for their files. Giving them all the same one saves repeating work.
set -euo pipefail

project=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../.." && pwd)
PATH=$PATH:$project/.venv/bin
WORK=${WORK:-$(mktemp -d)}
mkdir -p "$WORK"
cd "$WORK"
WORK=$PWD
echo "Working in $WORK"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

fresh_folder() {
    rm -rf "${WORK:?}/$1"
    mkdir "$WORK/$1"
    cd "$WORK/$1"
}

# wait_until SECONDS COMMAND...
wait_until() {
    local deadline=$((SECONDS + $1))
    shift
    until "$@" > /dev/null 2>&1; do
        ((SECONDS < deadline)) || fail "gave up waiting for: $*"
        sleep 1
    done
}

# test_profile PROFILES OPTION..., in the current folder
test_profile() {
    nextflow run "$project" -ansi-log false -with-trace trace.tsv -profile "$@"
}

# `sweepflow run` with the test profile's settings.
expected=$WORK/expected
run_expected() {
    if [[ ! -e $expected/report.html ]]; then
        sweepflow toy --outdir "$WORK/toy"
        sweepflow run --vcf "$WORK/toy/toy.vcf.gz" --samples "$WORK/toy/toy.samples.tsv" \
            --population north --architecture extra-trees --window-size 50000 --replicates 150 \
            --threads 1 --outdir "$expected"
    fi
}

# The current folder's windows.tsv must be the same.
check_windows() {
    run_expected
    cmp "$expected/north/windows.tsv" results/north/windows.tsv || fail "$1: other windows"
    echo "PASSED: $1, with the same windows.tsv as sweepflow run"
}

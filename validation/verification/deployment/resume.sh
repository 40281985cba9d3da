#!/usr/bin/env bash
# Kill a run and all its tasks half way, as a power cut would, and resume it.
source "$(dirname "$0")/common.sh"

fresh_folder resume
# Job control gives the run a process group of its own.
set -m
nextflow run "$project" -profile test -ansi-log false > killed.log &
run=$!
set +m
trap 'kill -KILL -- -$run 2> /dev/null || true' EXIT
wait_until 1200 grep 'Submitted.*TRAINING:FEATURIZE' killed.log
kill -KILL -- -$run
wait $run || true
[[ -z $(find . -path './results/*' ! -name .sweepflow.lock) ]] || fail "the killed run left results"

# The work folders of the tasks that Nextflow saw succeed. Three are meant to run every time.
grep 'Task completed.*exit: 0' .nextflow.log | grep -vE 'VERSIONS|PLAN|CHECK_FOLDER' |
    sed -E 's|.*/work/(../.{6}).*|\1|' | sort > finished.txt
test_profile test -resume
awk -F'\t' '$5 == "CACHED" { print $2 }' trace.tsv | sort > resumed.txt
[[ -s finished.txt ]] || fail "no task had finished"
[[ -z $(comm -23 finished.txt resumed.txt) ]] || fail "finished tasks were repeated"
check_windows "resumed after $(wc -l < finished.txt) of $(tail -n +2 trace.tsv | wc -l) tasks"

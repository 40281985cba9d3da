#!/usr/bin/env bash
# Run the test profile in a conda environment, which micromamba builds from a read-only checkout.
# It needs root, for a mount of its own.
if [[ -z ${OWN_MOUNTS:-} ]]; then
    OWN_MOUNTS=yes exec unshare --mount "$0" "$@"
fi
source "$(dirname "$0")/common.sh"

run_expected
mount --bind -o ro "$project" "$project"
[[ ! -w $project ]] || fail "the checkout can still be written to"
fresh_folder conda
echo 'conda.useMicromamba = true' > micromamba.config
test_profile test,conda -c micromamba.config
grep --quiet --recursive --include .command.run 'micromamba activate' work || fail "no environment was used"
check_windows "conda, from a read-only checkout"

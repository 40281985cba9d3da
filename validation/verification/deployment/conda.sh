#!/usr/bin/env bash
# Run the test profile in a conda environment, which micromamba builds.
source "$(dirname "$0")/common.sh"

fresh_folder conda
echo 'conda.useMicromamba = true' > micromamba.config
test_profile test,conda -c micromamba.config
check_windows conda

#!/usr/bin/env bash
# Build the image, and run the test profile in it under podman and Apptainer.
# Arguments go to `podman build`, such as --build-arg BASE=IMAGE.
source "$(dirname "$0")/common.sh"

image=localhost/sweepflow:$(sweepflow --version | cut -d' ' -f2)
podman build --file "$project/containers/Dockerfile" --tag "$image" "$@" "$project"

# The image's own user, with no home, trains a network and finds every kernel already compiled.
podman run --rm --read-only --network none --env NUMBA_DEBUG_CACHE=1 "$image" bash -ec '
    test "$(id -u)" != 0; test ! -e "$HOME"
    sweepflow simulate --scenario paper-constant --replicates 20 --threads 1 --out simulations
    sweepflow featurize simulations --out features
    sweepflow balance features --out training
    sweepflow train training --out model' > kernels.log
grep -q 'data loaded' kernels.log || fail "the image loaded no kernel"
! grep 'data saved' kernels.log || fail "the image had to compile kernels"
echo "PASSED: the image trains with a read-only root, no network and no home"

# Kernels for another type of CPU round otherwise, so these are compiled as the image's are.
expected=$WORK/expected-of-image
NUMBA_CPU_NAME=$(podman run --rm "$image" printenv NUMBA_CPU_NAME) NUMBA_CPU_FEATURES='' run_expected

fresh_folder podman
test_profile test,podman
check_windows podman

fresh_folder apptainer
podman save --output image.tar "$image"
apptainer build --mksquashfs-args '-comp lz4' image.sif docker-archive:image.tar
rm image.tar
# Root in a container of its own may lack the privileges that Apptainer would keep.
echo "apptainer.runOptions = '--no-privs'" > root.config
test_profile test,apptainer --container "$PWD/image.sif" -c root.config
check_windows Apptainer

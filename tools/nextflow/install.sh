#!/usr/bin/env bash
# Install Nextflow from Maven as PREFIX/bin/nextflow. It needs Maven, and Java 17 or newer.
#
#     tools/nextflow/install.sh PREFIX [25.04.4|24.10.0]
set -euo pipefail

prefix=${1:?give the folder to install in}
version=${2:-25.04.4}
for program in java mvn; do
    if ! command -v "$program" > /dev/null; then
        echo "$program is not on PATH. Install Java 17 and Maven, or put nextflow on PATH." >&2
        exit 2
    fi
done

mkdir -p "$prefix/bin"
prefix=$(cd "$prefix" && pwd)
rm -rf "$prefix/share/nextflow"
mvn --batch-mode --quiet --file "$(dirname "$0")/pom.xml" dependency:copy-dependencies \
    -Dnextflow.version="$version" -DincludeScope=runtime \
    -DoutputDirectory="$prefix/share/nextflow/jars"
install -m 755 "$(dirname "$0")/launcher.sh" "$prefix/bin/nextflow"

# One small run checks the installation, and leaves Java's loaded classes to speed up later starts.
trial=$(mktemp -d)
trap 'rm -rf "$trial"' EXIT
cd "$trial"
printf 'process TRIAL {\n script:\n "true"\n}\nworkflow { TRIAL() }\n' > main.nf
echo "process.cpus = 1" > nextflow.config
NXF_SAVE_CLASSES=yes "$prefix/bin/nextflow" -quiet run main.nf

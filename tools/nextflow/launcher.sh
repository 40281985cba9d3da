#!/usr/bin/env bash
# Start the Nextflow that install.sh put beside this file.
set -euo pipefail

share=$(cd "$(dirname "$0")/../share/nextflow" && pwd)
export NXF_HOME=${NXF_HOME:-$share/home} NXF_OFFLINE=${NXF_OFFLINE:-true}
export NXF_CLI="nextflow $*"

# Without the optimising compiler, which short runs never repay, Java starts much sooner.
options=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dfile.encoding=UTF-8)
for package in java.{lang,io,nio,net,util,util.regex,nio.file.spi} \
    java.util.concurrent.{locks,atomic} sun.nio.{ch,fs} \
    sun.net.www.protocol.{http,https,ftp,file} jdk.internal.{misc,vm}; do
    options+=("--add-opens=java.base/$package=ALL-UNNAMED")
done
if [[ -e $share/classes.jsa ]]; then
    options+=("-XX:SharedArchiveFile=$share/classes.jsa")
elif [[ -n ${NXF_SAVE_CLASSES:-} ]]; then
    options+=("-XX:ArchiveClassesAtExit=$share/classes.jsa" -Xlog:disable)
fi
exec java "${options[@]}" -cp "$share/jars/*" nextflow.cli.Launcher "$@"

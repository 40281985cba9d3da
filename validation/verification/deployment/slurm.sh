#!/usr/bin/env bash
# Start a one-node Slurm on loopback, and run the test profile on it with a site's options.
# It needs root, and Debian's slurm-wlm and munge.
source "$(dirname "$0")/common.sh"

fresh_folder slurm
mkdir state spool
node=$(hostname --short)
export SLURM_CONF=$PWD/slurm.conf
cat > slurm.conf << END
ClusterName=check
SlurmctldHost=$node(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$PWD/munge.socket
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
JobCompType=jobcomp/filetxt
JobCompLoc=$PWD/jobs.log
GresTypes=gpu
NodeName=$node NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000 Gres=gpu:1
PartitionName=main Nodes=$node Default=YES
END
# Slurm only needs some device to count as the node's GPU.
echo 'Name=gpu File=/dev/null' > gres.conf
echo "process.clusterOptions = '--account=lab --comment=site'" > site.config

trap 'kill $(jobs -p) 2> /dev/null; wait' EXIT
mungekey --create --keyfile munge.key
munged --foreground --force --key-file "$PWD/munge.key" --socket "$PWD/munge.socket" \
    --pid-file "$PWD/munge.pid" --seed-file "$PWD/munge.seed" 2> munge.log &
wait_until 60 test -S munge.socket
slurmctld -D 2> slurmctld.log &
slurmd -D 2> slurmd.log &
wait_until 120 bash -c 'sinfo --noheader --format %t | grep idle'

test_profile test,slurm,gpu -c site.config
training=$(grep --recursive --files-with-matches --include .command.run 'SBATCH -J nf-TRAINING_TRAIN' work)
grep --quiet -- '--comment=site --gres=gpu:1' "$training" || fail "training lacks the site's options or its GPU"
tasks=$(grep -c COMPLETED trace.tsv)
wait_until 60 bash -c "test \$(grep -c JobState=COMPLETED jobs.log) = $tasks"
check_windows "Slurm, in $tasks jobs"

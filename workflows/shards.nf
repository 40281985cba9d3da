// Splitting one scan's work into shards, and gathering their files.

def shardsOf(meta, count) {
    return (1..count).collect { shard -> meta + [shard: shard as int, shards: count as int] }
}

def whole(meta) {
    return meta.findAll { name, _value -> !(name in ['shard', 'shards']) }
}

// The inputs of SPLIT. An indexed file is shared among tasks, each with up to 100 MB of it.
def readingShards(meta, settings) {
    def pieces = [settings.files.plink ?: settings.files.vcf, settings.companions].transpose().collectMany { path, beside ->
        def count = beside && !settings.files.plink ? settings.plan.genome_shards ?: Math.min(path.size().intdiv(100000000) + 1, 50) : 1
        shardsOf([:], count).collect { shard -> [path, beside, settings.files.samples ?: [], settings.options.split + shard] }
    }
    return [shardsOf(meta, pieces.size()), pieces].transpose().collect { shard, piece -> [shard] + piece }
}

// A shard of under 20 MB of genotypes would spend much of its time starting.
def genomeShards(meta, settings) {
    return shardsOf(meta, settings.plan.genome_shards ?: Math.min(settings.genotypes.first().size().intdiv(20000000) + 1, 50))
}

// The inputs of SIMULATE, for training or for the null.
def simulationShards(meta, settings, isNull) {
    def options = settings.options.simulate + settings.simulated.last() + ['null': isNull]
    return shardsOf(meta, settings.plan.simulation_shards).collect { shard -> [shard] + settings.simulated.init() + [options + shard.subMap('shard', 'shards')] }
}

// Gives [meta, files] as soon as a scan's last shard is done. They are put in the shards'
// order, since the order in which they finish would change the next task's hash.
def gathered(shards) {
    return shards
        .map { meta, path -> [groupKey(whole(meta), meta.shards), [meta.shard, path]] }
        .groupTuple()
        .map { key, pairs -> [key.getGroupTarget(), pairs.toSorted { pair -> pair[0] }.collect { pair -> pair[1] }] }
}

// [shard's meta, file] becomes [shard's meta, file, what `scans` holds for its scan].
def withScan(shards, scans) {
    return shards
        .map { meta, path -> [whole(meta), meta, path] }
        .combine(scans, by: 0)
        .map { _scan, meta, path, value -> [meta, path, value] }
}

def populationOf(meta) {
    return meta.findAll { name, _value -> name != 'window_size' }
}

// [scan's meta, settings, value] becomes [population's meta, settings, a value for each window size].
def acrossSizes(scans) {
    return scans
        .map { meta, settings, value -> [groupKey(populationOf(meta), settings.plan.scans.size()), [window_size: meta.window_size, settings: settings, value: value]] }
        .groupTuple()
        .map { key, members ->
            def ordered = members.toSorted { member -> member.window_size }
            [key.getGroupTarget(), ordered.first().settings, ordered.collect { member -> member.value }]
        }
}

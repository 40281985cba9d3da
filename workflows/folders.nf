// A data set's folder of results. A run records what it wrote there, and replaces only that. The
// record and the lock are those of `sweepflow run`: see formats/owned_folder.py.

def tableNames() {
    return ['windows.tsv', 'candidates.tsv', 'sweeps.tsv', 'sweeps.bed', 'summary.json']
}

def trainedNames() {
    return ['scenario.yaml', 'scenario.observation', 'classifier.model']
}

// a/b/c gives a and a/b.
def parentsOf(name) {
    def parts = name.tokenize('/')
    return parts.init().indices.collect { index -> parts.take(index + 1).join('/') }
}

// Those of the names that are files within the folder, and not reached through a link.
def filesAt(outdir, names) {
    return names.unique(false).findAll { name ->
        name && !(name =~ /^\/|(^|\/)\.\.(\/|$)|\p{Cntrl}/) && outdir.resolve(name).isFile() && !(parentsOf(name) + name).any { each -> outdir.resolve(each).isLink() }
    }
}

// A record that it lists counts too, since `plot`, `call` or `explain` may have written it again.
def recorded(outdir, record) {
    if (!filesAt(outdir, [record])) {
        return []
    }
    def prefix = record.replaceAll(/[^\/]+$/, '')
    def names = filesAt(outdir, outdir.resolve(record).readLines('UTF-8').collect { line -> prefix + line })
    def inner = names.findAll { name -> name.substring(prefix.size()) =~ /\/sweepflow_(calls|files)\.txt$/ }
    return (names + record + inner.collectMany { name -> recorded(outdir, name) }).unique()
}

def earlierFiles(outdir) {
    if (filesAt(outdir, ['sweepflow_run.txt'])) {
        return recorded(outdir, 'sweepflow_run.txt') - 'sweepflow_run.txt'
    }
    // Release 0.1.0 named a run's populations and window sizes only in its list of figures.
    def figures = recorded(outdir, 'figures/sweepflow_files.txt')
    def scans = figures.findAll { name -> name.endsWith('.p_sweep.bedgraph') }.collect { name -> name.replaceAll(/^figures\/|\.p_sweep\.bedgraph$/, '').replace('.', '/') }
    def own = (scans + scans.collectMany { scan -> parentsOf(scan) }).collectMany { folder ->
        (tableNames() + trainedNames()).collect { name -> "${folder}/${name}".toString() } + recorded(outdir, "${folder}/explanations/sweepflow_files.txt".toString())
    }
    return figures ? filesAt(outdir, figures + own + ['report.html', 'nextflow.json']) : []
}

def identity(path) {
    return path.scheme == 'file' && path.exists() ? path.toRealPath().toString() : path.toUriString()
}

def isAmong(path, others) {
    return identity(path) in others.collect { other -> identity(other) }
}

def plannedNames(settings, folders) {
    def own = settings.train_only ? trainedNames() + 'metrics.json' : trainedNames() + tableNames()
    return (settings.train_only ? [] : ['report.html', 'figures/sweepflow_mqc.json']) + ['nextflow.json'] + (folders.size() > 1 ? ['failures.json'] : []) + folders.collectMany { folder ->
        def scans = settings.window_sizes.size() > 1 ? settings.window_sizes.collect { size -> "${folder}/${size}" } : [folder]
        scans.collectMany { scan -> own.collect { name -> "${scan}/${name}".toString() } }
    }
}

def nameRefusal(settings, name, earlier) {
    def outdir = settings.outdir
    def target = outdir.resolve(name)
    if (target.exists() && isAmong(target, settings.inputs)) {
        return isAmong(target, settings.copied_inputs) ? null : "${target.toUriString()}: the results would replace this input. Copy it elsewhere first, or choose another --outdir."
    }
    def blocked = parentsOf(name).find { each -> outdir.resolve(each).isLink() || outdir.resolve(each).isFile() }
    def isTaken = blocked || ((target.exists() || target.isLink()) && !(name in earlier))
    return isTaken ? "${outdir.toUriString()}: it already holds ${blocked ?: name}, which is not on record as written there by a run, and so is not replaced. Move it away, or choose another --outdir." : null
}

// Why these names cannot be written, if so. Nextflow would hide the message of an error that a
// function raised within an operator. A resumed run keeps its session's id, and may replace its own.
def folderRefusal(settings, names) {
    def outdir = settings.outdir
    def earlier = earlierFiles(outdir)
    def isOwn = filesAt(outdir, ['nextflow.json']) && outdir.resolve('nextflow.json').text.contains(workflow.sessionId.toString())
    if (earlier && !isOwn && !settings.overwrite) {
        return "${outdir.toUriString()}: it already holds ${earlier.min().tokenize('/').first()}, which these results would replace or mix with. Choose another --outdir, or give --overwrite."
    }
    return names.findResult { name -> nameRefusal(settings, name, earlier) }
}

// Returns what `release` needs. The system drops the lock when Nextflow ends; a bucket has none.
def claim(outdir) {
    if (outdir.scheme != 'file') {
        return null
    }
    def made = [outdir, outdir.parent].findAll { folder -> !folder.exists() }
    outdir.mkdirs()
    def path = outdir.resolve('.sweepflow.lock')
    def opened = new java.io.RandomAccessFile(path.toFile(), 'rw')
    def isFree = true
    try {
        isFree = opened.getChannel().tryLock() != null && path.exists()
    }
    catch (IOException _failure) {
        log.warn("${outdir}: this file system has no locks, so keep other runs out.")
    }
    if (!isFree) {
        error("${outdir}: another run is writing to it. Wait until that ends, or choose another --outdir.")
    }
    return [path: path, opened: opened, made: made]
}

def release(claims) {
    claims.findAll().reverse().each { held ->
        held.path.delete()
        held.opened.close()
        held.made.each { folder -> folder.exists() && !folder.listFiles() && folder.delete() }
    }
}

// `results` maps each path within the data set's folder to the file that goes there.
def publish(settings, results) {
    def outdir = settings.outdir
    def names = results.keySet() as List
    def earlier = earlierFiles(outdir) - 'versions.yml'
    def stale = (earlier - names).findAll { name -> !isAmong(outdir.resolve(name), settings.inputs) }
    // It is written when all data sets are done, and a sample sheet's lies above their folders.
    def later = settings.id ? [] : ['versions.yml']
    def record = outdir.resolve('sweepflow_run.txt')
    outdir.mkdirs()
    // If this is cut short, all that is left of both runs is still on record.
    record.text = (names + earlier + later).unique().sort().join('\n') + '\n'
    stale.each { name -> outdir.resolve(name).delete() }
    stale.collectMany { name -> parentsOf(name) }.unique().sort().reverse().collect { name -> outdir.resolve(name) }.each { folder -> folder.exists() && !folder.listFiles() && folder.delete() }
    results.findAll { name, path -> !isAmong(outdir.resolve(name), [path]) }.each { name, path ->
        outdir.resolve(name).parent.mkdirs()
        // Copying onto it would also change a backup that was made with hard links.
        outdir.resolve(name).delete()
        path.copyTo(outdir.resolve(name))
    }
    record.text = (names + (earlier - stale) + later).unique().sort().join('\n') + '\n'
}

def checkVersionsFile(outdir) {
    def path = outdir.resolve('versions.yml')
    if (path.exists() && !path.readLines().every { line -> line =~ /^\w+: sweepflow / }) {
        error("${outdir.toUriString()}: it already holds a versions.yml that sweepflow did not write. Move it away, or choose another --outdir.")
    }
}

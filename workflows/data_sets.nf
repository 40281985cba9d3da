// The data sets of the plan, with their files found and their folders of results locked.

include { fileOf ; parsed } from './texts'

process PLAN {
    label 'process_single'
    memory { 1.GB * task.attempt }
    time { 30.min * task.attempt }
    conda "${moduleDir}/../modules/environment.yml"
    cache false

    input:
    tuple path(parameters), path(sheet, stageAs: 'sheet/*'), path(versions, stageAs: 'earlier/*')

    output:
    path 'plan.json'

    script:
    """
    sweepflow plan ${parameters} ${sheet ? '--sheet sheet/*' : ''} ${versions ? '--versions earlier/*' : ''} --out plan.json
    """
}

// A relative path in the sample sheet starts from the sheet's folder, which is `base`.
def located(name, base) {
    return base && !(name =~ /^(\/|~|\w+:\/\/)/) ? "${base.toUriString()}/${name}".toString() : name
}

def matching(pattern, several) {
    def literal = file(pattern, glob: false)
    def matches = literal.exists() || !several ? [literal] : files(pattern)
    return matches.findAll { path -> path.isFile() && !(path.extension in ['tbi', 'csi', 'fai', 'gzi']) }.sort { path -> path.toString() }
}

// Nextflow writes the paths that it stages into a shell script, and escapes all but these.
def unstageable(paths) {
    def path = paths.find { each -> each.toString() =~ /[$*?\p{Cntrl}]/ }
    return path == null ? null : "Nextflow cannot stage '${path}'. Rename or link it, without \$, * or ?."
}

// What goes with a file of genotypes: PLINK's two tables, or an index that is no older than its file.
def companionsOf(path) {
    if (path.extension in ['pgen', 'bed']) {
        def tables = path.extension == 'bed' ? [['bim'], ['fam']] : [['pvar', 'pvar.zst', 'bim'], ['psam', 'fam']]
        return tables.findResults { endings -> endings.collect { ending -> path.resolveSibling("${path.baseName}.${ending}") }.find { table -> table.exists() } }
    }
    def indexes = ['csi', 'tbi'].collect { suffix -> path.resolveSibling("${path.name}.${suffix}") }
    return indexes.findAll { index -> index.exists() }.take(1).findAll { index -> index.lastModified().intdiv(1000) >= path.lastModified().intdiv(1000) }
}

// --demography is a file or a stdpopsim model, and then perhaps one population of it.
def demographyOf(text, base) {
    def parts = file(located(text, base), glob: false).exists() ? null : (text =~ /^(.+):([^:\/]+)$/)
    def name = parts ? parts[0][1] : text
    def isModel = name ==~ /([A-Z][a-z]{2}[A-Z][a-z]{2}\/)?\w+/ && !file(located(name, base), glob: false).exists()
    return [file: isModel ? null : name, options: [demography: isModel ? name : null, deme: parts ? parts[0][2] : null]]
}

// `files` has a list for each option, which is empty if it was not given. `fault` is why the data
// set cannot be run: Nextflow would hide the message of an error that a function raised.
def withFiles(plan, sheet, outdir) {
    def settings = [plan: plan, options: plan.options, files: [:], outdir: plan.id ? outdir.resolve(plan.id) : outdir, history: [:]]
    plan.files.each { name, wanted ->
        def base = wanted.in_sheet ? sheet.parent : null
        def history = name == 'demography' ? demographyOf(wanted.patterns.first(), base) : null
        def patterns = (history ? [history.file].findAll() : wanted.patterns).collect { pattern -> located(pattern, base) }
        def absent = patterns.find { pattern -> matching(pattern, wanted.several).isEmpty() }
        settings.history += history?.options ?: [:]
        settings.files[name] = patterns.collectMany { pattern -> matching(pattern, wanted.several) }
        def fault = absent ? "there is no file ${absent}. Check the path." : unstageable(settings.files[name])
        settings.fault = fault ? "${plan.source}--${name}: ${fault}" : settings.fault
    }
    def beside = (settings.files.scenario ?: []).collect { path -> path.resolveSibling("${path.baseName}.observation") }
    settings.files.observation = settings.files.observation ?: beside.findAll { path -> path.exists() }
    settings.companions = (settings.files.plink ?: settings.files.vcf ?: []).collect { path -> companionsOf(path) }
    return settings + [fault: settings.fault ?: unstageable([settings.outdir])]
}

// The lock of `sweepflow run`. The system drops it when Nextflow ends; a bucket has none.
def claim(outdir) {
    if (outdir.scheme != 'file') {
        return [:]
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
    return isFree ? [path: path, opened: opened, made: made] : [fault: "${outdir}: another run is writing to it. Wait until that ends, or choose another --outdir."]
}

def release(claims) {
    claims.findAll { held -> held.path }.reverse().each { held ->
        held.path.delete()
        held.opened.close()
        held.made.each { folder -> folder.exists() && !folder.listFiles() && folder.delete() }
    }
}

workflow DATA_SETS {
    take:
    parameters
    library // the digest of the installed code
    ending // gets, under `claims`, what `release` needs, and the plan's `warnings`

    main:
    outdir = file(parameters.outdir, glob: false)
    sheet = parameters.input ? file(parameters.input, glob: false) : null
    if (sheet != null && (!sheet.isFile() || unstageable([sheet]))) {
        error("--input: ${unstageable([sheet]) ?: "there is no file ${sheet}. Check the path."}")
    }
    versions = [outdir.resolve('versions.yml')].findAll { path -> path.exists() }
    PLAN(channel.of([fileOf('parameters.json', parameters), sheet == null ? [] : sheet, versions]))

    // Every data set is looked at before any is started.
    sets = PLAN.out
        .combine(library)
        .flatMap { plan, digest ->
            def found = parsed(plan).collect { each -> withFiles(each, sheet, outdir) }
            found.collectMany { settings -> settings.plan.warnings }.each { warning ->
                log.warn(warning)
                ending.warnings.add("Warning: ${warning}".toString())
            }
            def faults = found.findResults { settings -> settings.fault }
            ending.claims.addAll(faults ? [] : found.collect { settings -> claim(settings.outdir) })
            faults += ending.claims.findResults { held -> held.fault }
            if (faults) {
                error(faults.join('\n'))
            }
            found.collect { settings -> [[id: settings.plan.id ?: 'data', set: settings.plan.id, library: digest], settings] }
        }

    emit:
    sets // [meta, settings]
}

// The settings of each data set, from the parameters and the sample sheet, with their files found.

include { groups ; severalFiles ; typed } from './parameters'

def dataSets(parameters) {
    def outdir = file(parameters.outdir)
    if (!parameters.input) {
        return [resolved(parameters + [id: '', outdir: outdir], [:], '--')]
    }
    def sheet = existing(parameters.input, null, '--input')
    def rows = sheetRows(sheet)
    return rows.collect { row ->
        def source = "${sheet.name}, data set ${row.id}, "
        def cells = row.findAll { name, cell -> name != 'id' && cell }.collectEntries { name, cell -> [name, typed(name, cell, source)] }
        resolved(parameters + cells + [id: row.id, outdir: outdir.resolve(row.id)], cells.collectEntries { name, _cell -> [name, sheet.parent] }, source)
    }
}

def sheetRows(sheet) {
    def lines = sheet.getText('UTF-8').replace('\uFEFF', '').readLines().findAll { line -> line =~ /[^\s,;"]/ }
    if (lines.size() < 2) {
        error("${sheet.name}: it has no data sets. Write a header such as id,vcf,samples and then a row for each.")
    }
    def separator = ['\t', ';'].find { candidate -> lines.first().contains(candidate) } ?: ','
    def table = sheet
        .splitCsv(sep: separator, quote: '"', charset: 'UTF-8')
        .collect { cells -> cells.collect { cell -> cell?.replace('\uFEFF', '')?.trim() } }
        .findAll { cells -> cells.any() }
    def header = table.first().collect { name -> name?.replace('"', '')?.toLowerCase() }.reverse().dropWhile { name -> !name }.reverse()
    def allowed = ['id'] + groups().findAll { group -> group.title != 'The run' }.collectMany { group -> group['properties'].keySet() }
    if (!('id' in header) || header.any { name -> !(name in allowed) || header.count(name) > 1 }) {
        error("${sheet.name}: its header is '${lines.first()}'. It needs id, and may have each of these once: ${allowed.tail().join(', ')}.")
    }
    def rows = table.tail().collect { cells ->
        if (cells.drop(header.size()).any()) {
            error("${sheet.name}: the row of ${cells.first()} has more cells than the header. Put a cell that holds '${separator}' in double quotes.")
        }
        [header, cells].transpose().collectEntries()
    }
    rows.each { row ->
        if (!(row.id ==~ /\w[\w-]*/) || !row.id || rows.count { other -> row.id.equalsIgnoreCase(other.id) } > 1) {
            error("${sheet.name}: the id '${row.id ?: ''}' cannot name a folder of results. Give each row its own, of letters, digits, - and _.")
        }
    }
    return rows
}

// A relative path in the sample sheet starts from the sheet's folder, which is `base`.
def located(name, base) {
    return base && !(name =~ /^(\/|~|\w+:\/\/)/) ? "${base.toUriString()}/${name}".toString() : name
}

def stageable(path, source) {
    // Nextflow writes the paths that it stages into a shell script, and escapes all but these.
    if (path.toString() =~ /[$*?\p{Cntrl}]/) {
        error("${source}: Nextflow cannot stage '${path}'. Rename or link it, without \$, * or ?.")
    }
    return path
}

def existing(name, base, source) {
    def path = file(located(name, base), glob: false)
    if (!path.exists() || path.isDirectory()) {
        error("${source}: there is no file ${path.toUriString()}. Check the path.")
    }
    return stageable(path, source)
}

def matchingFiles(patterns, base, source) {
    return (patterns instanceof List ? patterns : [patterns]).collectMany { pattern ->
        def literal = file(located(pattern, base), glob: false)
        def matches = (literal.exists() ? [literal] : files(located(pattern, base))).findAll { path -> path.isFile() && !(path.extension in ['tbi', 'csi', 'fai', 'gzi']) }
        if (!matches) {
            error("${source}: there is no file ${located(pattern, base)}. Check the path.")
        }
        matches.sort { path -> path.toString() }.collect { path -> stageable(path, source) }
    }
}

// They are staged in step with the VCF files, and so for all of them or for none.
def indexesOf(vcf) {
    def indexes = vcf.collect { path -> ['csi', 'tbi'].collect { suffix -> path.resolveSibling("${path.name}.${suffix}") }.find { index -> index.exists() } }
    return indexes.contains(null) ? [] : indexes
}

def splitDemography(text, base, source) {
    def parts = file(located(text, base), glob: false).exists() ? null : (text =~ /^(.+):([^:\/]+)$/)
    def name = parts ? parts[0][1] : text
    def isModel = name ==~ /([A-Z][a-z]{2}[A-Z][a-z]{2}\/)?\w+/ && !file(located(name, base), glob: false).exists()
    return [demography: isModel ? name : null, demography_file: isModel ? [] : existing(name, base, source), deme: parts ? parts[0][2] : null]
}

def splitScenario(text, base, source) {
    if (text in ['paper-constant', 'paper-mosquito']) {
        return [scenario: text]
    }
    def path = existing(text, base, source)
    def beside = path.resolveSibling("${path.baseName}.observation")
    return [scenario: null, scenario_file: path] + (beside.exists() ? [observation: beside] : [:])
}

// [null] stands for the size that is fitted.
def windowSizes(given, source) {
    def texts = given instanceof List ? given : given?.tokenize()
    def sizes = (texts ?: []).collect { text -> text ==~ /\d{1,3}([,_]\d{3}){1,2}|\d{2,9}(\.0)?/ ? text.replaceAll(/[,_]|\.0$/, '').toLong() : 0 }.unique()
    if (sizes.any { size -> size < 10 } || sizes.size() > 10) {
        error("${source}window_size: expected up to 10 whole numbers of 10 or more, with spaces between, not '${given}'.")
    }
    return sizes ?: [null]
}

def warnOfUnused(given, settings, source) {
    def hasData = settings.vcf || settings.toy
    def ofData = groups().first()['properties'].keySet() + ['mispolarisation']
    def causes = [
        'there is no VCF': hasData ? [] : ofData,
        'train_only makes no scan': given.train_only ? ['genes', 'fdr', 'prevalence', 'genome_shards'] : [],
        "the scenario gets the VCF's mask and missing calls": hasData ? ['observation'] : [],
        'there is one window size and no model': given.model || settings.window_sizes.size() > 1 ? [] : ['one_model'],
    ]
    def defaults = groups().collectEntries { group -> group['properties'].collectEntries { name, definition -> [name, typed(name, definition['default'])] } }
    causes.each { cause, names ->
        names.findAll { name -> given[name] != defaults[name] }.each { name -> log.warn("${source}${name} has no effect, since ${cause}.") }
    }
}

// An absent file is [], which is what a process takes for it.
def resolved(given, bases, source) {
    def names = ['samples', 'contig_aliases', 'genes', 'observation', 'model']
    def found = names.collectEntries { name -> [name, given[name] ? existing(given[name], bases[name], source + name) : []] }
    def settings = given + [scenario_file: [], demography_file: [], deme: null, observation: []]
    settings += given.scenario ? splitScenario(given.scenario, bases.scenario, source + 'scenario') : [:]
    settings += given.demography ? splitDemography(given.demography, bases.demography, source + 'demography') : [:]
    settings += found.findAll { name, path -> path || name != 'observation' }
    settings += severalFiles().collectEntries { name -> [name, given[name] ? matchingFiles(given[name], bases[name], source + name) : []] }
    settings.inputs = (severalFiles() + names + ['scenario_file', 'demography_file']).collectMany { name -> settings[name] instanceof List ? settings[name] : [settings[name]] }
    settings.indexes = given.region ? indexesOf(settings.vcf) : []
    settings.population = given.population instanceof String ? given.population.tokenize(',').collect { name -> name.trim() } : given.population
    settings.region = given.region instanceof String ? given.region.tokenize() : given.region
    settings.window_sizes = windowSizes(given.window_size, source)
    settings.toy = given.toy && !given.vcf
    // These go into the results as they are, so they may lie among the earlier ones.
    settings.copied_inputs = (settings.vcf || settings.toy ? [settings.model] : [settings.scenario_file, settings.observation]).findAll { path -> path != [] }

    if (!settings.vcf && !settings.toy && !(given.train_only && given.scenario)) {
        error("${source}vcf is missing. Give VCF files, a sample sheet as --input, or --train_only with a --scenario.")
    }
    if (given.model && given.train_only) {
        error("${source}model leaves nothing for train_only to do. Give one of them.")
    }
    if (!given.train_only && given.replicates < 67) {
        error("${source}replicates ${given.replicates} is too few to give any error rate. Give at least 67, and thousands for a real analysis.")
    }
    warnOfUnused(given, settings, source)
    def trained = given.model ? null : given.architecture
    if (given.classes != 5 && !(given.classes == 2 && trained in ['bandpass', 'exchangeable'])) {
        error("${source}classes: expected 5, or 2 when training bandpass or exchangeable.")
    }
    if (given.bands && trained != 'bandpass') {
        error("${source}bands is only for training the architecture bandpass.")
    }
    if (given.model && given.architecture) {
        log.warn("${source}architecture is ignored, since the model has its own.")
        settings.architecture = null
    }
    return settings
}

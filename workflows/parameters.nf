// Checking the parameters against nextflow_schema.json, and printing it as --help.

def groups() {
    return new groovy.json.JsonSlurper().parseText(file("${moduleDir}/../nextflow_schema.json").text)['$defs'].values()
}

def severalFiles() {
    return ['vcf', 'mask', 'exclude', 'ancestral', 'genetic_map']
}

def definitions() {
    return groups().collectEntries { group -> group['properties'] }
}

// Under the strict parser every value from the command line is text, as are a sample sheet's cells.
def typed(name, value, source = '--') {
    if (value == null) {
        return null
    }
    def definition = definitions()[name]
    def text = value.toString()
    def refusal = "${source}${name}: expected"
    if (definition.type == 'boolean') {
        return text.toLowerCase() in ['true', 'false'] ? text.toBoolean() : error("${refusal} true or false, not '${text}'.")
    }
    if (definition.type == 'integer') {
        // pandas writes 4000.0 in a column that has an empty cell.
        def digits = text.replaceAll(/[,_]|\.0$/, '')
        def highest = definition.maximum ?: 4294967295
        def fits = digits.isLong() && digits.toLong() >= definition.minimum && digits.toLong() <= highest
        return fits ? digits.toLong() : error("${refusal} a whole number from ${definition.minimum} to ${highest}, not '${text}'.")
    }
    if (definition.type == 'number' && definition.maximum) {
        def fits = text.isDouble() && text.toDouble() >= definition.minimum && text.toDouble() <= definition.maximum
        return fits ? text.toDouble() : error("${refusal} a number from ${definition.minimum} to ${definition.maximum}, not '${text}'.")
    }
    if (definition.type == 'number') {
        def fits = text.isDouble() && text.toDouble() > definition.exclusiveMinimum && text.toDouble() < definition.exclusiveMaximum
        return fits ? text.toDouble() : error("${refusal} a number between ${definition.exclusiveMinimum} and ${definition.exclusiveMaximum}, not '${text}'.")
    }
    // Nextflow gives true for a parameter that is typed without a value.
    if (text in ['true', ''] || text =~ /\p{Cntrl}/) {
        error("${refusal} a value, on one line.")
    }
    if (definition['enum'] && !(text in definition['enum'])) {
        error("${refusal} one of ${definition['enum'].join(', ')}, not '${text}'.")
    }
    if (value instanceof List) {
        return name in severalFiles() + ['population', 'region', 'window_size'] ? value.collect { each -> each.toString() } : error("${refusal} one value, not a list.")
    }
    return text
}

// Whether the user gave it, on the command line or in a file of parameters, and not a config.
def isUsersOwn(name) {
    def command = workflow.commandLine ?: ''
    def named = command =~ / -params-file[ =](?:'([^']+)'|(\S+))/
    def stored = named ? file(named[0][1] ?: named[0][2], glob: false).text : ''
    // Nextflow turns --window-size into windowSize, and --a.b into a.
    def spelled = name.replaceAll(/[\W_]/, '').toList().join('[-_]?')
    return command.find("(?i) '?--" + spelled + '([ =.\']|$)') || stored.find('(?im)(^|[{,]\\s*)["\']?' + spelled + '["\']?\\s*:')
}

def checkedParameters(given, leftOver) {
    def known = definitions().keySet()
    def others = given.keySet().findAll { name -> !(name in known) }.sort()
    def unknown = others.findAll { name -> isUsersOwn(name) }
    if (unknown) {
        // Nextflow turns --window-size into windowSize.
        def meant = unknown.first().replaceAll(/-|(?=[A-Z])/, '_').toLowerCase()
        error(meant in known ? "Unknown parameter. Write --${meant}, with underscores." : "Unknown parameter --${unknown.first()}. --help lists them all.")
    }
    if (others) {
        log.info("A config sets parameters that sweepflow does not use: ${others.join(', ')}.")
    }
    // Nextflow would drop these words, and all but the last of a repeated parameter, in silence.
    def several = "For several values, write --vcf 'chr*.vcf.gz' in quotes, --population A,B, --region 'chr1 chr2' or --window_size '50000 100000'."
    // It adds a 'true' of its own after -stub.
    def stray = leftOver.find { word -> word != 'true' }
    if (stray) {
        error("'${stray}' belongs to no parameter. ${several}")
    }
    known.findAll { name -> (workflow.commandLine ?: '').findAll(" --${name}( |=|\$)").size() > 1 }.each { name ->
        if (definitions()[name].type == 'string' && !definitions()[name]['enum']) {
            error("--${name} is given more than once. ${several}")
        }
        log.warn("--${name} is given more than once, so the last is used.")
    }
    def parameters = known.collectEntries { name -> [name, typed(name, given[name])] }
    if (!parameters.outdir) {
        error('Give --outdir, the folder for the results. --help lists the parameters.')
    }
    def needsImage = workflow.containerEngine in ['apptainer', 'singularity'] || 'awsbatch' in workflow.profile.tokenize(',')
    if (needsImage && parameters.container.startsWith('localhost/')) {
        error('Give --container: the full path of a .sif file, or for AWS an image in your registry. docs/deployment.md shows how to build it.')
    }
    return parameters
}

def helpText() {
    def sections = groups().collect { group ->
        def lines = group['properties'].collect { name, definition ->
            def choices = definition['enum'] ? " One of ${definition['enum'].join(', ')}." : ''
            "  --${name.padRight(22)}${definition.description}${choices}${definition['default'] ? " Default: ${definition['default']}." : ''}"
        }
        "${group.title}\n${lines.join('\n')}"
    }
    return "${workflow.manifest.description}.\n\n  nextflow run . --vcf FILE --outdir DIR [-profile NAME,...] [-resume]\n\n${sections.join('\n\n')}"
}

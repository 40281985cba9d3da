// What only Nextflow can see of its parameters, and --help. `sweepflow plan` checks their values.

def groups() {
    return new groovy.json.JsonSlurper().parseText(file("${moduleDir}/../nextflow_schema.json").text)['$defs'].values()
}

def definitions() {
    return groups().collectEntries { group -> group['properties'] }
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
    def parameters = known.collectEntries { name -> [name, given[name] instanceof List ? given[name].collect { each -> each.toString() } : given[name]?.toString()] }
    if (parameters.outdir in [null, '', 'true']) {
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

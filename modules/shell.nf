// Turning values into words of a shell command, so that users' text stays text.

def quoted(value) {
    return "'" + value.toString().replace("'", "'\\''") + "'"
}

// Staged files, in the order of their names, as positional arguments.
def words(files) {
    return files.collect { file -> file.toString() }.sort().collect { name -> quoted("./${name}") }.join(' ')
}

// [min_depth: 5, region: ['1', '2'], mask: []] gives --min-depth='5' --region='1' --region='2'.
// True gives the bare flag; null, false and an empty list give nothing.
def flags(options) {
    return options
        .findAll { _name, value -> value != null && value != false }
        .collectMany { name, value ->
            (value instanceof List ? value : [value]).collect { each ->
                '--' + name.replace('_', '-') + (each == true ? '' : '=' + quoted(each))
            }
        }
        .join(' ')
}

// Staged files as `words`, but for the last few, which go with the options that `last_are` names.
def filesAndFlags(files, options) {
    def roles = options.last_are ?: []
    def named = [roles, files.takeRight(roles.size())].transpose().collect { role, path -> flags([(role): path.toString()]) }
    return ([words(files.dropRight(roles.size()))] + named + [flags(options - [last_are: roles])]).join(' ')
}

// A small file as a pipe that the script itself holds, for one that is not among a task's inputs.
def piped(name, path) {
    return path ? "--${name} <(echo ${path.bytes.encodeBase64()} | base64 -d)" : ''
}

// --demography takes a file or a stdpopsim model, and then perhaps one population of it.
def withDemography(options, demography) {
    def source = demography ? demography.toString() : options.demography
    return options.findAll { name, _value -> name != 'deme' } + [demography: options.deme ? "${source}:${options.deme}" : source]
}

// Values as JSON files, which is how they pass between the workflows and sweepflow.

// The same value has the same file, so that a task that reads it can be resumed.
def fileOf(name, value) {
    def text = groovy.json.JsonOutput.prettyPrint(groovy.json.JsonOutput.toJson(value)) + '\n'
    def path = workflow.workDir.resolve("texts/${text.md5()}/${name}")
    if (!path.exists()) {
        path.parent.mkdirs()
        path.setText(text, 'UTF-8')
    }
    return path
}

// The usual parser's lazy maps cannot be stored for -resume.
def parsed(path) {
    return new groovy.json.JsonSlurperClassic().parseText(path.getText('UTF-8'))
}

def identity(path) {
    return path.scheme == 'file' && path.exists() ? path.toRealPath().toString() : path.toUriString()
}

// For `sweepflow assemble`, which reads a folder of results and holds the rules for it.
// places: where each file goes within the folder.
def assembly(meta, settings, places) {
    def known = [plan: settings.plan, outdir: identity(settings.outdir), session: workflow.sessionId.toString(), places: places]
    known.populations = settings.populations.collect { row -> row.name ?: 'all' }
    known.inputs = settings.files.collectEntries { name, paths -> [name, paths.collect { path -> identity(path) }] }
    return [meta, fileOf('assembly.json', known), settings.outdir.exists() ? settings.outdir : []]
}

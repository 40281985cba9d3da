// The tasks that failed for good. conf/resources.config notes each one, and lets the others go on.

def failedTasks() {
    def folder = workflow.workDir.resolve("failures/${workflow.runName}-${workflow.sessionId}")
    def notes = folder.exists() ? (folder.listFiles() as List) : []
    return notes.collect { path -> [['id', 'process', 'status', 'work'], path.readLines()].transpose().collectEntries() }.sort { task -> task.toString() }
}

def causeOf(task) {
    def stderr = file(task.work, glob: false).resolve('.command.err')
    def messages = (stderr.exists() ? stderr.readLines('UTF-8') : []).findAll { line -> line =~ /^sweepflow[ \w]*: error: / }
    return messages ? messages.last().replaceFirst(/^.*?error: /, '') : "the step ${task.process.tokenize(':').last()} ended with status ${task.status}. A status above 128 mostly means too little memory or time.".toString()
}

// The content of failures.json, or null if none of a data set's populations is absent.
def failuresOf(settings, done) {
    def rows = (settings.folders - done).collect { folder ->
        def task = failedTasks().find { each -> each.id == [settings.id, folder].findAll().join('/') }
        // Results are passed around, so the one cause that names a sample loses that name.
        def cause = task ? causeOf(task).replaceAll(/sample .+ is polyploid/, 'a sample is polyploid') : "one of its tasks failed; Nextflow's log says which."
        [population: settings.names[folder], cause: cause]
    }
    return rows ? groovy.json.JsonOutput.prettyPrint(groovy.json.JsonOutput.toJson(rows)) + '\n' : null
}

// A fault in a file that they share fails every population alike, and is told once.
def failureReport() {
    def lines = failedTasks().groupBy { task -> causeOf(task) }.collect { cause, tasks ->
        "  ${tasks.collect { task -> task.id }.unique().join(', ')}: ${cause} (See ${tasks.first().work}.)"
    }
    return lines ? "These could not be analysed. Any others have their results.\n${lines.join('\n')}" : null
}

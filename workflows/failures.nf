// The tasks that failed for good. conf/resources.config notes each one, and lets the others go on.

def failedTasks() {
    def folder = workflow.workDir.resolve("failures/${workflow.runName}-${workflow.sessionId}")
    def notes = folder.exists() ? (folder.listFiles() as List) : []
    return notes.collect { path -> [['id', 'process', 'status', 'work'], path.readLines()].transpose().collectEntries() }.sort { task -> task.toString() }
}

// The lines of a task's log that match.
def loggedIn(folder, pattern) {
    def stderr = folder.resolve('.command.err')
    return (stderr.exists() ? stderr.readLines('UTF-8') : []).findAll { line -> line =~ pattern }
}

def causeOf(task) {
    def messages = loggedIn(file(task.work, glob: false), /^sweepflow[ \w]*: error: /)
    return messages ? messages.last().replaceFirst(/^.*?error: /, '') : "the step ${task.process.tokenize(':').last()} ended with status ${task.status}. A status above 128 mostly means too little memory or time.".toString()
}

// The rows of failures.json: a data set's populations that are not among those done.
def failuresOf(settings, done) {
    return settings.populations.findAll { row -> !(row.folder in done) }.collect { row ->
        def task = failedTasks().find { each -> each.id == [settings.plan.id, row.folder].findAll().join('/') }
        [population: row.name, cause: task ? causeOf(task) : "one of its tasks failed; Nextflow's log says which."]
    }
}

// A fault in a file that they share fails every population alike, and is told once.
def failureReport() {
    return failedTasks().groupBy { task -> causeOf(task) }.collect { cause, tasks ->
        def names = tasks.collect { task -> task.id }.unique() - ['null', 'data']
        "${names ? "${names.join(', ')}: " : ''}${cause} (See ${tasks.first().work}.)"
    }
}

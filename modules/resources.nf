// Requests that follow the size of a task's input. docs/deployment.md has the measurements.

def megabytes(files) {
    return (files instanceof List ? files : [files]).sum(0) { file -> file.size() } / 1e6
}

// A task that was killed gets twice as much at each retry.
def memoryFor(task, neededMegabytes) {
    return 1.MB * (neededMegabytes as long) * 2 ** (task.attempt - 1)
}

def timeFor(task, neededMinutes) {
    return 1.min * (neededMinutes as long) * 2 ** (task.attempt - 1)
}

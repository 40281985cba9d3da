import groovy.json.JsonSlurper
import java.util.zip.ZipFile

/** The toy data at every stage of the analysis, and readers for what the processes write. */
class Toy {
    static final int SWEEP = 1025000

    /** The path of a file from make_step_inputs.sh, which runs once for all the tests. */
    static String file(String name) {
        def folder = new File('.nf-test/inputs').absoluteFile
        // Each test file has its own copy of this class, but they share the system's properties.
        if (!System.getProperty('sweepflow.inputs')) {
            folder.deleteDir()
            folder.mkdirs()
            execute([new File('tests/make_step_inputs.sh').absolutePath], folder)
            System.setProperty('sweepflow.inputs', 'made')
        }
        return new File(folder, name).path
    }

    static List<Map> table(path) {
        def rows = new File(path.toString()).readLines().collect { it.split('\t') as List }
        return rows.tail().collect { [rows.head(), it].transpose().collectEntries() }
    }

    static boolean isAtSweep(Map row) {
        return row.chrom == 'chr1' && Math.abs((row.peak ?: row.start).toInteger() - SWEEP) <= 175000
    }

    /** The metadata of any of sweepflow's binary files. */
    static Map metadata(path) {
        return new ZipFile(path.toString()).withCloseable { zip ->
            new JsonSlurper().parse(zip.getInputStream(zip.getEntry('sweepflow.json'))).metadata
        }
    }

    /** The value of a Python expression of `path`, or of `rows` if a kind of feature file is given. */
    static python(String expression, path, String kind = '') {
        def program = """
import json, pathlib, sys
from sweepflow import api
from sweepflow.simulation.store import read_simulations
path = pathlib.Path(sys.argv[1])
rows = sys.argv[2] and (api.read_scores if sys.argv[2] == 'scores' else api.read_features)(path)
print(json.dumps(${expression}, default=lambda array: array.tolist()))"""
        return new JsonSlurper().parseText(execute(['python', '-c', program, path.toString(), kind], null))
    }

    private static String execute(List command, File folder) {
        def process = command.execute(null as List, folder)
        def output = new StringBuilder(), errors = new StringBuilder()
        process.waitForProcessOutput(output, errors)
        assert process.exitValue() == 0: errors
        return output.toString()
    }
}

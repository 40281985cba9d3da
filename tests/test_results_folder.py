"""A command replaces only what it is on record as having written, and never an input."""

import shutil
import subprocess
import sys

import pytest
from populations import refusal, sweepflow
from test_released_files import STORED

from sweepflow.core.errors import InputError
from sweepflow.results.folder import MULTIQC, SENTENCES, new_figures, run_folder
from sweepflow.runtime.owned_folder import RUN_RECORD, claimed

SCORES = (STORED / "multiscale.scores", STORED / "null.scores")


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def publish(outdir, *names, inputs=(), fail=False):
    with run_folder(outdir, inputs).replaced() as staged:
        for name in names:
            (staged / name).parent.mkdir(parents=True, exist_ok=True)
            (staged / name).write_text("new")
        if fail:
            raise InputError("late")


def test_copies_notes_and_links_survive_and_a_failure_changes_nothing(tmp_path):
    out = tmp_path / "out"
    publish(out, "all/summary.json", "all/windows.tsv", "moved/windows.tsv", "figures/old.svg")
    shutil.copytree(out / "all", out / "kept")
    (out / "moved").rename(tmp_path / "elsewhere")
    (out / "moved").symlink_to(tmp_path / "elsewhere")
    for path in (out / "all/notes", out / "figures/mine.svg", tmp_path / "outside"):
        path.write_text("mine")
    with (out / RUN_RECORD).open("a") as record:
        record.write(f"../outside\n{tmp_path / 'outside'}\n\nall\n")
    before = contents(tmp_path)
    with pytest.raises(InputError, match="late"):
        publish(out, "north/windows.tsv", fail=True)
    assert contents(tmp_path) == before

    publish(out, "north/windows.tsv")
    gone = {"out/all/summary.json", "out/all/windows.tsv", "out/figures/old.svg"}
    assert contents(tmp_path).keys() == before.keys() - gone | {"out/north/windows.tsv"}


@pytest.mark.parametrize("mine", ["report.html", "all/windows.tsv", "all"])
def test_a_file_that_is_not_on_record_is_not_replaced(tmp_path, mine):
    (tmp_path / mine).parent.mkdir(exist_ok=True)
    (tmp_path / mine).write_text("mine")
    with pytest.raises(InputError, match=f"holds {mine}, which is not on record"):
        publish(tmp_path, "report.html", "all/windows.tsv")
    assert contents(tmp_path) == {mine: b"mine"}


def test_an_input_among_the_earlier_results_is_neither_removed_nor_replaced(tmp_path):
    publish(tmp_path, "all/sweeps.bed")
    inputs = [tmp_path / "all/sweeps.bed"]
    with pytest.raises(InputError, match="would replace this input"):
        publish(tmp_path, "all/sweeps.bed", inputs=inputs)
    publish(tmp_path, "north/sweeps.bed", inputs=inputs)
    assert inputs[0].exists()


@pytest.mark.parametrize("name", ["results", "results-two-sizes"])
def test_a_folder_of_the_first_release_is_replaced_but_for_its_copies(tmp_path, name):
    out = shutil.copytree(STORED / name, tmp_path / "out")
    shutil.copytree(out / "all", out / "kept")
    shutil.copytree(out / "all", out / "all" / "777")
    mine = {name for name in contents(out) if name.startswith(("kept/", "all/777/"))}
    publish(out, "north/windows.tsv")
    assert contents(out).keys() == mine | {"north/windows.tsv", RUN_RECORD}


def test_calling_again_removes_the_other_sizes_and_explanations_and_no_more(tmp_path, capsys):
    out = shutil.copytree(STORED / "results-two-sizes/all", tmp_path / "out")
    shutil.copytree(out / "10000", out / "777")
    kept = {
        name for name in contents(out) if "777" in name or "scenario" in name or "model" in name
    }
    for _ in range(2):
        sweepflow("call", *SCORES, "--outdir", out)
    sweepflow("call", *SCORES, "--outdir", tmp_path / "fresh")
    assert contents(out).keys() == kept | contents(tmp_path / "fresh").keys()
    (tmp_path / "summary.json").write_text("{}")
    assert "not on record" in refusal(capsys, "call", *SCORES, "--outdir", tmp_path)


def test_figures_replace_only_those_of_the_same_command(tmp_path):
    (tmp_path / "mine.svg").touch()
    for name in ("first.svg", "second.svg"):
        with new_figures(tmp_path, MULTIQC) as folder:
            (folder / name).touch()
            (folder / MULTIQC).touch()
    with pytest.raises(InputError, match="another command's"), new_figures(tmp_path, SENTENCES):
        pass
    assert contents(tmp_path).keys() == {"mine.svg", "second.svg", MULTIQC, "sweepflow_files.txt"}


def test_a_second_run_is_refused_and_a_killed_one_leaves_no_obstacle(tmp_path, capsys):
    code = (
        "import sys, pathlib; from sweepflow.runtime.owned_folder import claimed\n"
        "with claimed(pathlib.Path(sys.argv[1])) as work:\n"
        "    (work / 'genotypes').touch(); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, tmp_path], **pipes) as first:
        first.stdout.readline()
        options = ("--vcf", "any.vcf", "--outdir", tmp_path, "--overwrite")
        assert "another run is writing" in refusal(capsys, "run", *options)
        assert any("genotypes" in name for name in contents(tmp_path))
        first.kill()
    with claimed(tmp_path), pytest.raises(InputError, match="another run"), claimed(tmp_path):
        pass
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "command",
    [
        "fit all.genotypes --scenario scenario.yaml --observation scenario.observation --out b",
        "fit all.genotypes --scenario scenario.yaml --observation copy --out b.yaml",
        "fit all.genotypes --scenario scenario.yaml --out scenario.yml",
        "fit all.genotypes --observation link --out b.yaml",
        "fit all.genotypes --demography a.parameters.tsv:P --out a.parameters.tsv",
        "fit all.genotypes --out b.observation",
        "simulate --scenario scenario.yaml --out scenario.observation",
        "simulate --scenario scenario.yaml --demography a.parameters.tsv --format ms --out a",
        "featurize sims --window-size 100 --out sims/neut.ms",
        "featurize all.genotypes --scenario scenario.yaml --out ./link",
        "balance training.set --out training.set",
        "train training.set --out model --metrics training.set",
        "train training.set --out model --metrics model",
        "predict extra-trees.features --model extra-trees.model --out extra-trees.model",
        "plot results/all --out results/all/windows.tsv",
        "extract --vcf a.vcf.gz --out a.vcf.gz.tbi",
        "populations --vcf a.vcf.gz --samples copy --out copy",
    ],
)
def test_no_option_writes_over_an_input_or_another_output(tmp_path, monkeypatch, capsys, command):
    monkeypatch.chdir(folder := shutil.copytree(STORED, tmp_path / "files"))
    shutil.copyfile("scenario.observation", "copy")
    (folder / "link").symlink_to("all.genotypes")
    (folder / "sims").mkdir()
    for name in ("a.parameters.tsv", "sims/neut.ms", "a.vcf.gz.tbi"):
        (folder / name).write_text("0 10000\n")
    before = contents(folder)
    message = refusal(capsys, *command.split())
    assert "would replace one of the inputs" in message or "would write it" in message
    assert contents(folder) == before

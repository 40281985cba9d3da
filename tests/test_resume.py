"""A stopped run goes on from its finished steps, and a finished one answers further questions."""

import shutil

import pytest
from populations import SMALL_SCENARIO, neutral_contig, refusal, sweepflow

from sweepflow import api
from sweepflow.formats.vcf_writer import write_vcf
from sweepflow.pipeline import analysis, reading, run
from validation.helpers import read_rows

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("resume")]
# In the order of a run, the functions that make its steps.
STEPS = [(reading, "split"), (run, "fit"), (analysis, "train"), (analysis, "call"), (run, "plot")]


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    folder = tmp_path_factory.mktemp("resume")
    write_vcf(
        folder / "vcf", [neutral_contig(1, length=400_000, individuals=10, rates=(1e-7, 1e-7))]
    )
    (folder / "scenario").write_text(SMALL_SCENARIO)
    given = {"vcf": folder / "vcf", "scenario": str(folder / "scenario")}
    return given | {"architecture": "extra-trees", "replicates": 40, "threads": 1}


@pytest.fixture(scope="module")
def finished(options):
    api.run(outdir=(outdir := options["vcf"].parent / "finished"), **options)
    return outdir


def contents(folder):
    paths = (
        path for path in (folder / "all").rglob("*") if path.is_file() and path.suffix != ".svg"
    )
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def stopped(monkeypatch, step, **options):
    """Run until the step of this number. An earlier one must not be made again."""

    def stop(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(*STEPS[step], stop)
        for earlier in STEPS[: max(step - 1, 0)] if options.get("resume") else ():
            patch.setattr(*earlier, lambda *_, **__: pytest.fail("a finished step was repeated"))
        with pytest.raises(KeyboardInterrupt):
            api.run(**options)


def test_a_run_that_is_stopped_at_every_step_ends_as_one_that_never_was(
    options, finished, tmp_path, monkeypatch
):
    for step in range(len(STEPS)):
        stopped(monkeypatch, step, outdir=tmp_path, resume=True, **options)
        assert [path.name for path in tmp_path.iterdir()] == ["sweepflow.work"]
    api.run(outdir=tmp_path, resume=True, **options)
    assert contents(tmp_path) == contents(finished)
    assert {path.name for path in tmp_path.iterdir()} == {path.name for path in finished.iterdir()}
    with pytest.raises(api.InputError, match="give --overwrite"):
        api.run(outdir=tmp_path, resume=True, **options)


def test_more_threads_may_finish_what_one_began(options, finished, tmp_path, monkeypatch):
    stopped(monkeypatch, 1, outdir=tmp_path, **options)
    api.run(outdir=tmp_path, resume=True, **options | {"threads": 3})
    assert contents(tmp_path) == contents(finished)


def test_changed_options_or_inputs_are_refused_and_lose_nothing(options, tmp_path, monkeypatch):
    options = options | {"vcf": shutil.copy(options["vcf"], tmp_path), "outdir": tmp_path / "out"}
    stopped(monkeypatch, 1, **options)
    before = set(options["outdir"].rglob("*"))
    with pytest.raises(api.InputError, match="have changed or are pipes: --seed"):
        api.run(resume=True, seed=2, **options)
    api.run(check=True, **options)
    (tmp_path / "vcf").write_bytes((tmp_path / "vcf").read_bytes().replace(b"0|1", b"1|0", 1))
    with pytest.raises(api.InputError, match=r"have changed or are pipes: .*/vcf\."):
        api.run(resume=True, **options)
    assert set(options["outdir"].rglob("*")) == before


def test_a_folder_of_the_users_is_not_taken_for_the_work(options, tmp_path):
    (tmp_path / "sweepflow.work").mkdir()
    (tmp_path / "sweepflow.work/notes").write_text("mine")
    with pytest.raises(api.InputError, match="needs this name"):
        api.run(outdir=tmp_path, **options)
    assert (tmp_path / "sweepflow.work/notes").read_text() == "mine"


def test_follow_ups_need_only_the_folder(finished, tmp_path, capsys):
    sweepflow("call", finished / "all", "--outdir", tmp_path / "same")
    for name in ("windows.tsv", "candidates.tsv", "summary.json"):
        assert (tmp_path / "same" / name).read_bytes() == (finished / "all" / name).read_bytes()
    for _ in range(2):
        sweepflow("call", tmp_path / "same", "--fdr", 0.5, "--outdir", tmp_path / "same")
    assert api.read_results(tmp_path / "same")["all"].summary.fdr == 0.5
    sweepflow("explain", finished / "all", "--window", "1:200,001", "--outdir", tmp_path / "why")
    [row] = read_rows(tmp_path / "why/explanations.tsv")
    assert (row["name"], row["start"]) == ("window_1", "200000")
    assert "holds no features" in refusal(
        capsys, "explain", tmp_path / "same", "--outdir", tmp_path
    )
    assert not any(b"sample01" in content for content in contents(finished).values())

"""One population's failure leaves the others their results."""

import gzip
import json
import re
import shutil
from pipes import pipe_of

import pytest
from populations import refusal, sweepflow

from sweepflow.pipeline.toy import toy

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("several")]
QUICK = (
    "--architecture",
    "extra-trees",
    "--window-size",
    50_000,
    "--replicates",
    70,
    "--threads",
    1,
)
HOSTILE = "<b>odd"


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Of three populations, the first has a triploid and the last is too small."""
    folder = tmp_path_factory.mktemp("several")
    toy(folder)
    text = gzip.decompress((folder / "toy.vcf.gz").read_bytes()).decode()
    (folder / "vcf").write_text(re.sub("GT\t...", "GT\t0/0/1", text, count=1))
    names = [HOSTILE] * 6 + ["north"] * 16 + ["tiny"] * 2
    (folder / "samples").write_text(
        "".join(f"sample{at:02}\t{name}\n" for at, name in enumerate(names, 1))
    )
    (folder / "bed").write_text("chr1\t0\t100\n")
    return folder


@pytest.mark.usefixtures("rough_fit")
def test_the_others_finish_and_all_outputs_say_what_failed(data, tmp_path, capsys):
    out = tmp_path / "out"
    # Every population needs these, so each must be opened only once.
    pipes = {
        "--samples": (data / "samples").read_text(),
        "--exclude": "chr2\t0\t500000\n",
        "--demography": "0\t10000\n",
        "--genes": "chr1\t1020000\t1030000\tPLANTED\n",
    }
    options = [each for at, text in pipes.items() for each in (at, pipe_of(tmp_path / at, text))]
    options += ["--population", HOSTILE, "north", "tiny"]
    with pytest.raises(SystemExit) as stop:
        sweepflow("run", "--vcf", data / "vcf", *options, *QUICK, "--outdir", out)
    printed = capsys.readouterr()
    assert stop.value.code == 3
    assert f"these populations could not be analysed: {HOSTILE}, tiny" in printed.err
    assert "Population tiny: not analysed.\n  vcf (population tiny): 4 chromosomes" in printed.out
    assert {path.name for path in out.iterdir() if path.is_dir()} == {"north", "figures"}
    assert json.loads((out / "north/summary.json").read_text())["records"]["masked"] > 0
    failures = json.loads((out / "failures.json").read_text())
    assert [each["population"] for each in failures] == [HOSTILE, "tiny"]

    sweepflow("plot", out / "north", out / "failures.json", "--out", tmp_path / "again.html")
    for page in (path.read_text() for path in (out / "report.html", tmp_path / "again.html")):
        assert "&lt;b&gt;odd:</b> " in page and "is polyploid" in page and "4 chromosomes" in page
        assert "sample01" not in page and str(data) not in page

    shutil.copytree(out / "north", out / "kept")
    options = ["--vcf", data / "vcf", "--samples", data / "samples", "--population", "north"]
    options += [*QUICK, "--outdir", out]
    assert "give --overwrite" in refusal(capsys, "run", *options)
    options += ["--overwrite", "--model", out / "north/classifier.model"]
    assert "would replace this input" in refusal(
        capsys,
        "run",
        *options,
        "--exclude",
        shutil.copyfile(data / "bed", out / "north/sweeps.bed"),
    )
    sweepflow("run", *options)
    assert not (out / "failures.json").exists()
    assert (out / "kept/classifier.model").read_bytes() == (
        out / "north/classifier.model"
    ).read_bytes()


def test_when_none_can_be_analysed_one_message_names_each(data, tmp_path, capsys):
    options = ("--samples", data / "samples", "--population", HOSTILE, "tiny")
    message = refusal(capsys, "run", "--vcf", data / "vcf", *options, "--outdir", tmp_path / "out")
    assert f"Population {HOSTILE}: " in message and "Population tiny: " in message
    assert not (tmp_path / "out").exists()

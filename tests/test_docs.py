"""The examples in the docs run, and their links lead somewhere."""

import ast
import re
import runpy
import shlex
from pathlib import Path

import pytest
from populations import sweepflow

from sweepflow import api
from sweepflow.pipeline.toy import toy
from validation.helpers import read_rows

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text()
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def run_commands(block, *options):
    """Those of sweepflow. options: for any `run` among them."""
    for line in block.replace("\\\n", "").splitlines():
        program, *arguments = shlex.split(line, comments=True) or [""]
        if program == "sweepflow":
            sweepflow(*arguments, *options * (arguments[0] == "run"))


def test_the_python_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(blocks("python.md", "python")), names)
    assert names["image"].shape == (12, 11)


def test_the_scenario_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.yaml").write_text(blocks("scenarios.md", "yaml")[0])
    run_commands(blocks("scenarios.md", "sh")[0])
    assert Path("soft.ms").read_text().count("segsites") == 10
    assert len(read_rows(Path("all.vcf.gz.parameters.tsv"))) == 10


@pytest.mark.slow
def test_the_demo_finds_its_sweeps_and_so_do_the_steps(tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sweepflow.explanation.explain._MOST_AVERAGED", 2)
    demo, steps = blocks("usage.md", "sh")
    run_commands(demo)
    request.getfixturevalue("rough_fit")
    run_commands(steps.replace("replicates 200", "replicates 100"))
    run_commands(*blocks("explanations.md", "sh"))
    assert len(read_rows(Path("averages/explanations.tsv"))) == 5
    assert len(read_rows(Path("looser/sweeps.tsv"))) >= 2
    truth = {row["chrom"]: row for row in read_rows(Path("demo/truth.tsv"))}
    regions = read_rows(Path("demo/all/sweeps.tsv"))
    assert {(row["chrom"], row["class"]) for row in regions} == {("chr1", "hard"), ("chr2", "soft")}
    assert len(regions) == 2
    names = {}
    exec(blocks("python.md", "py")[1].replace("replicates=200", "replicates=100"), names)
    steps = read_rows(Path("steps/all/candidates.tsv"))
    assert names["found"].candidates["peak"].tolist() == [int(row["peak"]) for row in steps]
    for row in regions + steps[:2]:
        assert abs(int(row["peak"]) - int(truth[row["chrom"]]["position"])) < 200_000


@pytest.mark.slow
@pytest.mark.usefixtures("rough_fit")
def test_the_tutorial_goes_from_its_vcf_to_its_variant(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sweeps = runpy.run_path(ROOT / "docs/tutorial_genome.py")["SWEEPS"]
    commands = "".join(blocks("tutorial.md", "sh") + blocks("report.md", "sh"))
    run_commands(commands, "--replicates", 100, "--threads", 1)
    best = read_rows(Path("results/upland/candidates.tsv"))[:2]
    assert {row["chrom"] for row in best} == {"chr1", "chr2"}
    assert all(abs(int(row["peak"]) - sweeps[row["chrom"]].position) < 200_000 for row in best)
    ranked = {row["id"]: row for row in read_rows(Path("looser/variants.tsv"))}
    assert ranked["snp_chr1_5230001"]["gene"] == "gene53"
    assert {row["chrom"]: row["variant_status"] for row in best} == {
        "chr1": "named",
        "chr2": "probably_fixed",
    }
    assert "Gene sets" in Path("again.html").read_text()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "architecture"), [("../README.md", "extra-trees"), ("contrasts.md", "density")]
)
@pytest.mark.usefixtures("rough_fit")
def test_the_commands_for_your_own_data_run_on_toy_data(tmp_path, monkeypatch, page, architecture):
    monkeypatch.chdir(tmp_path)
    toy(tmp_path)
    Path("toy.vcf.gz").rename("data.vcf.gz")
    samples = Path("toy.samples.tsv").read_text()
    Path("samples.tsv").write_text(samples.replace("north", "highland").replace("south", "lowland"))
    options = ("--architecture", architecture, "--replicates", 20, "--threads", 1)
    run_commands("".join(blocks(page, "sh")), *options)
    assert len(api.read_results("out").windows) > 20


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_has_no_command_that_is_not_run(page):
    tested = ("README", "tutorial", "usage", "explanations", "report", "contrasts", "scenarios")
    for language, text in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text()):
        if re.search(r"(?m)^sweepflow ", text):
            assert language == "sh" and page.stem in tested


def test_the_messages_in_troubleshooting_are_the_products():
    sources = (ast.parse(path.read_text()) for path in ROOT.glob("src/sweepflow/**/*.py"))
    nodes = (node for source in sources for node in ast.walk(source))
    texts = "\n".join(str(node.value) for node in nodes if isinstance(node, ast.Constant))
    quoted = re.findall(r"(?m)^\| `(.*?)` \|", (ROOT / "docs/troubleshooting.md").read_text())
    assert len(quoted) > 20 and [each for each in quoted if each not in texts] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text()):
        target = page.parent / (name or page.name)
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", at).replace(" ", "-") for at in headings]

"""The examples in the docs run, and their links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest
from populations import sweepflow

from validation.helpers import read_rows

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text()
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def run_commands(block):
    for line in filter(None, block.splitlines()):
        sweepflow(*shlex.split(line)[1:])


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
def test_the_demo_finds_its_sweeps_and_so_do_the_steps(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    demo, _, follow_ups, steps = blocks("usage.md", "sh")
    run_commands(demo + follow_ups.replace("results/", "demo/") + steps)
    assert len(read_rows(Path("looser/sweeps.tsv"))) >= 2
    truth = {row["chrom"]: row for row in read_rows(Path("demo/truth.tsv"))}
    regions = read_rows(Path("demo/all/sweeps.tsv"))
    assert {(row["chrom"], row["class"]) for row in regions} == {("chr1", "hard"), ("chr2", "soft")}
    assert len(regions) == 2
    names = {}
    exec(blocks("python.md", "py")[1], names)
    steps = read_rows(Path("steps/all/candidates.tsv"))
    assert names["found"].candidates["peak"].tolist() == [int(row["peak"]) for row in steps]
    for row in regions + steps[:2]:
        assert abs(int(row["peak"]) - int(truth[row["chrom"]]["position"])) < 200_000


@pytest.mark.parametrize(
    "page",
    [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))],
    ids=lambda page: page.name,
)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []

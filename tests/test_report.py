"""What the report and the files beside it say, and how `plot` refuses bad input."""

import csv
import html
import io
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from report_inputs import HOSTILE, WINDOW, model_check, plot, write_results
from sweepflow_scripts import main

from sweepflow.calling.summary import ModelCheck
from sweepflow.calling.trust import assess
from sweepflow.formats.genes import Gene
from sweepflow.pipeline.settings import RunSettings
from sweepflow.report import page, prose, track_data
from sweepflow.report.paper import methods
from sweepflow.report.terminal import closing_summary
from sweepflow.results.folder import FIGURES, REPORT
from sweepflow.results.sharing import shared_loci
from sweepflow.results.store import read_populations
from validation.helpers import read_rows

pytestmark = pytest.mark.slow


def text_of(path):
    """What a reader sees, without figures."""
    markup = re.sub(r"<(script|style).*?</\1>", "", path.read_text(), flags=re.DOTALL)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def report_of(tmp_path, **options):
    plot(results=[write_results(tmp_path / "all", **options)], out=tmp_path / REPORT)
    return text_of(tmp_path / REPORT)


def test_regions_are_listed_with_their_estimates(tmp_path):
    text = report_of(tmp_path, unscanned=[("chr2", 30, 40, "masked")])
    assert "2 regions at a false discovery rate of 5% 9 Mb scanned in 90 windows of 100 kb" in text
    row = "1 chr1:3,000,001–3,100,000 peak at 3,050,001 hard 0.96 0.001 0.97 0.03 0.015–0.06 400"
    assert row in text
    assert "chr1:500,001" not in text
    assert "10 windows as masked" in text
    assert "multiallelic 1,234 2.2%" in text
    assert "We scanned 54,321 SNPs in 50 chromosomes" in text


def test_without_rates_the_units_are_scaled(tmp_path):
    text = report_of(tmp_path, estimates="scaled")
    assert "Strength 2Ns Age 4N generations" in text
    assert "0.97 600 300–1,200 0.01 0.005–0.02" in text
    # N is 10,000, s runs from 0.005 to 0.1, and ages reach 1,000 generations.
    assert "2Ns from 100 to 2,000, which ended up to 0.025 × 4N generations ago" in text


def test_with_no_region_the_best_candidates_are_not_calls(tmp_path):
    text = report_of(tmp_path, sweeps=[("chr1", 5, "soft", 0.7)], estimates=None)
    assert "No region at a false discovery rate of 5%" in text
    assert "Candidate 1 chr1:500,001–600,000 soft q = 0.7 not a call" in text
    assert "it would call 80% of such hard sweeps" in text
    assert "Power by frequency" in text
    assert "Confusion matrix" in text
    assert "Strength" not in text


@pytest.mark.parametrize("verdict", ["withheld", "unchecked"])
def test_withheld_calls_claim_no_error_rate(tmp_path, verdict):
    text = report_of(tmp_path, verdict=verdict)
    assert "Calls are withheld" in text
    said = {"withheld": "only a ranking", "unchecked": "Grounds for the verdict unchecked."}
    assert said[verdict] in text
    assert "not a call" in text
    assert not re.search(r"q-value|q =|Benjamini|rate of 5%|\bnan\b", text)


@pytest.mark.parametrize("verdict", ["recalibrated", "weak"])
def test_the_methods_admit_a_doubtful_check(tmp_path, verdict):
    methods = report_of(tmp_path, verdict=verdict).rpartition("Methods")[2]
    assert {"recalibrated": "was recalibrated", "weak": "too little background"}[verdict] in methods


@pytest.mark.parametrize(
    ("verdict", "grounds", "badge", "advice"),
    [
        ("fits", {}, "Good fit", None),
        ("recalibrated", {"shift": 0.6}, "Fair fit", "Follow up the lowest q-values"),
        ("recalibrated", {"shift": -2.0}, "Poor fit", "Check the individuals in a PCA"),
        ("weak", {"shift": 2.0, "windows": 12}, "Too little data", "Give more of the genome"),
        ("weak", {"share": 1.0, "windows": 12}, "Poor fit", "in another sample"),
        ("withheld", {"shift": 3.5}, "No fit", "Check the individuals in a PCA"),
    ],
)
def test_the_badge_and_advice_follow_how_far_off_the_fit_is(verdict, grounds, badge, advice):
    check = ModelCheck(**model_check(verdict, **grounds))
    trust = assess(check, ["mask"])
    assert trust.badge.startswith(badge)
    assert advice in " ".join(trust.advice) if advice else not trust.advice
    assert "skew of pairwise differences" in trust.grounds and "distSkew" not in str(trust)
    assert "--mask" not in str(trust) and ("--mask" in str(assess(check))) == bool(advice)


def test_a_peak_at_a_regions_first_base_is_printed_within_it(tmp_path):
    sweeps = write_results(tmp_path / "all") / "sweeps.tsv"
    sweeps.write_text(sweeps.read_text().replace("3050000", "3000000"))
    results = read_populations([sweeps.parent])
    (tmp_path / REPORT).write_text(page.plot(results).html)
    for text in (text_of(tmp_path / REPORT), closing_summary(results, "out")):
        assert "peak at 3,000,001" in text and "3,000,000" not in text


def test_the_methods_name_the_side_files_rates_and_history(tmp_path):
    folder = write_results(tmp_path / "all", side_files={"mask": ["callable.bed"]})
    summary = json.loads((folder / "summary.json").read_text())
    summary["scenario"] |= {"notes": ["Fitted to 100 windows."], "mutation_factor": 0.5}
    (folder / "summary.json").write_text(json.dumps(summary))
    text = methods(*read_populations([folder]).populations)
    for fact in (
        "accessible bases of callable.bed",
        "No genetic map was given",
        "mutation rate of 5.0e-9 (given as 1.0e-8, and adjusted to the data)",
        "recombination rate of 1.0e-8 per base",
        "size history of 1 epoch was fitted",
    ):
        assert fact in text
    summary["scenario"]["notes"] += [f"Size history: the sizes in {at}." for at in ("old", "new")]
    (folder / "summary.json").write_text(json.dumps(summary))
    text = methods(*read_populations([folder]).populations)
    assert "The size history was the sizes in new." in text and "in old" not in text


def test_the_barest_results_still_give_a_report_and_figures(tmp_path):
    unscanned = [("chr1", 0, 60, "short_contig"), ("chr2", 0, 40, "masked")]
    folder = write_results(
        tmp_path / "all",
        sweeps=[],
        unscanned=unscanned,
        verdict="unchecked",
        scenario=None,
        chromosomes=None,
        records={},
    )
    plot(results=[folder], out=tmp_path / REPORT, figures=tmp_path / FIGURES)
    assert "no window could be given a class" in text_of(tmp_path / REPORT)
    image = (tmp_path / FIGURES / "all.genome.svg").read_text()
    assert "short contig" in image
    assert "NaN" not in image


def test_windows_without_statistics_are_drawn_with_their_classes(tmp_path):
    windows = write_results(tmp_path / "all", verdict="unchecked", estimates=None) / "windows.tsv"
    kept = list(read_rows(windows)[0]).index("pi")
    rows = [line.split("\t") for line in windows.read_text().splitlines()]
    windows.write_text("".join("\t".join([*row[:kept], row[-2]]) + "\n" for row in rows))
    plot(results=[windows.parent], out=tmp_path / REPORT, figures=tmp_path / FIGURES)
    image = (tmp_path / FIGURES / "all.candidate_1.svg").read_text()
    assert "Class probabilities" in image
    assert not re.search("Tajima|NaN", image)


def test_no_absolute_path_is_shown(tmp_path):
    files = {"vcf": "/data/my study/a.vcf", "demography": "/data/my study/d.yaml:A"}
    command = RunSettings(
        **files, population="a b", outdir="/data/out", overwrite=True
    ).command_line()
    for part in ("sweepflow run --vcf a.vcf", "--demography d.yaml:A", "--population 'a b'"):
        assert part in command
    assert "--outdir out --overwrite" in command and "/" not in command and "--check" not in command
    folder = write_results(tmp_path / "all", notes=["Size history: /home/someone/d.yaml, J2/J1."])
    plot(
        results=[folder], out=tmp_path / REPORT, command="nextflow run . --vcf=/home/someone/a.vcf"
    )
    assert "Size history: d.yaml, J2/J1." in text_of(tmp_path / REPORT)
    assert "--vcf=a.vcf" in text_of(tmp_path / REPORT)
    assert not re.search(f"someone|{tmp_path.name}", (tmp_path / REPORT).read_text())


def test_sweeps_are_shared_private_or_untested(tmp_path):
    first = [("chr1", 10, "hard", 0.01), ("chr1", 30, "hard", 0.02), ("chr2", 5, "soft", 0.03)]
    folders = [
        write_results(tmp_path / "a", sweeps=first),
        write_results(
            tmp_path / "b",
            contigs={"1": 60},
            sweeps=[("1", 13, "soft", 0.01), ("1", 34, "soft", 0.01)],
        ),
        write_results(tmp_path / "c", verdict="withheld"),
    ]
    populations = read_populations(folders).populations
    assert [population.name for population in populations] == ["all (1)", "all (2)", "all (3)"]
    found = [
        (
            locus.chrom,
            locus.start // WINDOW,
            locus.end // WINDOW,
            locus.sharing,
            *(finding.state for finding in locus.findings),
        )
        for locus in shared_loci(populations)
    ]
    assert found == [
        ("chr1", 10, 14, "shared", "called", "called", "withheld"),
        ("chr1", 30, 31, "private", "called", "not_called", "withheld"),
        ("chr1", 34, 35, "private", "not_called", "called", "withheld"),
        ("chr2", 5, 6, "untested_elsewhere", "called", "not_scanned", "withheld"),
    ]


def test_what_only_another_population_covers_is_marked(tmp_path):
    short = write_results(tmp_path / "b", contigs={"chr1": 50}, sweeps=[])
    populations = read_populations([write_results(tmp_path / "a"), short]).populations
    contigs = track_data.lay_contigs(populations)
    whole, part = (track_data.genome_data(each, contigs).unscanned for each in populations)
    assert whole == []
    assert [tuple(row.values()) for row in part] == [
        (0, 5e6, 6e6, "no data"),
        (1, 0, 4e6, "no data"),
    ]


def test_a_huge_genome_is_stored_in_blocks_that_keep_its_sweeps(tmp_path, monkeypatch):
    monkeypatch.setattr(track_data, "MOST_ROWS", 25)
    [population] = read_populations([write_results(tmp_path)]).populations
    data = track_data.genome_data(population, track_data.lay_contigs([population]))
    rows = list(csv.DictReader(io.StringIO(data.windows)))
    assert len(rows) == 25
    [block] = [row for row in rows if row["hard"] == "0.96"]
    assert (block["start"], block["end"]) == ("2800000", "3200000")
    assert float(block["pi"]) == pytest.approx(1000 * population.windows["pi"][28:32].mean(), 0.01)
    assert data.neutral["pi"] == pytest.approx([0.7, 1, 1.3])


def test_regions_without_a_figure_stay_in_the_table_unlinked(tmp_path, monkeypatch):
    monkeypatch.setattr(page, "MOST_REGION_FIGURES", 21)
    sweeps = [("chr1", 2 * index, "hard", 0.01) for index in range(22)]
    assert "22 chr1:4,200,001" in report_of(tmp_path, sweeps=sweeps)
    markup = (tmp_path / REPORT).read_text()
    links = re.findall(r'href="#(region-[\d-]+)"', markup)
    assert len(links) == 21
    assert links == re.findall(r'<details class="region" id="([^"]+)"', markup)


def test_crowded_genes_are_labelled_from_the_peak_outward(tmp_path):
    [population] = read_populations([write_results(tmp_path)]).populations
    region = population.regions[0]
    genes = [Gene(start, start + 500, f"G{start}", "+") for start in range(0, 6_000_000, 10_000)]
    laid = track_data.region_data(population, region, genes).stretch.genes
    assert len(laid) == 250
    assert (laid[0]["name"], laid[0]["wide"]) == ("G3050000", 0)
    assert {gene["wide"] for gene in laid} == set(range(-1, track_data.GENE_LANES))
    assert prose.gene_list(region, genes, 2) == "G3050000, G3040000 and 8 more"
    assert prose.gene_list(region, genes[:1], 2) == "none; G0 is 3.05 Mb from the peak"


def test_figures_and_tracks_are_written_under_safe_names(tmp_path):
    contigs, gap = {"=1": 60}, [("=1", 50, 60, "masked")]
    common = {"contigs": contigs, "sweeps": [("=1", 30, "hard", 0.01)], "unscanned": gap}
    folders = [
        write_results(tmp_path / "a", population="../x", **common),
        write_results(tmp_path / "b", population=HOSTILE, verdict="withheld", **common),
    ]
    (tmp_path / "genes.bed").write_text(f"=1\t{30 * WINDOW}\t{31 * WINDOW}\t<b>&\x01\n")
    out = tmp_path / "out"
    options = ["--genes", tmp_path / "genes.bed", "--figures", out / FIGURES]
    main(["plot", *map(str, [*folders, "--out", out / REPORT, *options])])
    assert {path.name for path in out.iterdir()} == {REPORT, FIGURES}
    figures, stem = out / FIGURES, "%2E%2E%2Fx"

    images = sorted(figures.glob("*.svg"))
    assert len(images) == (out / REPORT).read_text().count('<div class="chart"')
    for image in images:
        assert len(ElementTree.parse(image).findall(".//{*}path")) > 3
        assert "NaN" not in image.read_text()
        drawn = " ".join(ElementTree.parse(image).getroot().itertext())
        assert "../x: " in drawn or f"{HOSTILE}: " in drawn
        assert image.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
    [candidate] = figures.glob("%3Cimg*.candidate_1.svg")
    assert "not calls" in candidate.read_text()
    assert "<b>&\ufffd" in ElementTree.parse(figures / f"{stem}.region_1.svg").getroot().itertext()

    assert "(90% interval 3,000,001–3,100,000)" in (figures / f"{stem}.region_1.svg").read_text()
    assert "../x: region 1, hard, q = 0.01" in (figures / "locus_1.svg").read_text()
    [region] = read_rows(figures / "regions.tsv")
    assert (region["Contig"], region["Site, Mb"]) == ("'=1", "3.05 (3.00–3.10)")

    heading, *lines = (figures / f"{stem}.p_hard.bedgraph").read_text().splitlines()
    assert heading.startswith(f'track type=bedGraph name="{stem} p_hard"')
    assert (len(lines), lines[30]) == (50, "=1\t3000000\t3100000\t0.96")
    rows = read_rows(figures / "shared_sweeps.tsv")
    assert [(row["chrom"], row["population"], row["state"], row["q_value"]) for row in rows] == [
        ("'=1", "../x", "called", "0.01"),
        ("'=1", HOSTILE, "withheld", "NA"),
    ]
    content = (figures / "sweepflow_mqc.json").read_text()
    assert "<" not in content
    assert [row.get("regions") for row in json.loads(content)["data"].values()] == [1, None]


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("summary.json", None, "no summary.json in it"),
        ("summary.json", lambda text: text[:100], "summary.json: invalid json"),
        ("summary.json", lambda text: text.replace('"fdr"', '"x"'), "fdr field required"),
        ("windows.tsv", lambda text: text[:-40], "windows.tsv: a row is cut short"),
        ("windows.tsv", lambda text: "".join(text.splitlines(True)[:51]), "has 50 rows"),
        ("windows.tsv", lambda text: "", "has no column chrom"),
        ("sweeps.tsv", lambda text: text.replace("0.96", "high"), "text for a number"),
        ("sweeps.tsv", lambda text: text.replace("chr2", "chr7"), "chr7:900,001"),
        ("genes.bed", lambda text: text.replace("chr1", "2L"), "shares no contig"),
    ],
)
def test_bad_input_gives_one_message_and_no_output(tmp_path, capsys, name, damage, message):
    folder = write_results(tmp_path / "all")
    (folder / "genes.bed").write_text("chr1\t1\t2\tA\n")
    if damage:
        (folder / name).write_text(damage((folder / name).read_text()))
    else:
        (folder / name).unlink()
    options = ["--out", tmp_path / REPORT, "--figures", tmp_path / FIGURES]
    with pytest.raises(SystemExit, match="2"):
        main(["plot", *map(str, [folder, "--genes", folder / "genes.bed", *options])])
    assert message in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [folder]


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (0, "0"),
        (3.21e-7, "3.2e-7"),
        (0.000134, "0.00013"),
        (9.96, "10"),
        (1449, "1,400"),
        (np.nan, "–"),
    ],
)
def test_numbers_have_two_digits(value, shown):
    assert prose.number(value) == shown

"""The report of a real, tiny run."""

import pytest

from sweepflow import api
from sweepflow.core.errors import InputError
from sweepflow.formats.vcf_file import VcfFile
from sweepflow.pipeline import run as run_step
from sweepflow.pipeline.toy import toy

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("report_run")]


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("controlled_access")
    toy(folder)
    samples = folder / "toy.samples.tsv"
    samples.write_text(samples.read_text().replace("north", "../x"))
    return {"vcf": [folder / "toy.vcf.gz"], "samples": samples}


@pytest.mark.usefixtures("rough_fit")
def test_a_run_reports_genes_and_its_command_but_no_sample_or_folder(inputs, tmp_path):
    genes = tmp_path / "genes.bed"
    genes.write_text("1\t0\t3000000\tEVERYWHERE\n2\t0\t3000000\tEVERYWHERE\n")
    options = {"population": ["../x"], "architecture": "extra-trees", "replicates": 70}
    api.run(**inputs, **options, genes=genes, outdir=tmp_path / "out")
    assert {path.name for path in tmp_path.iterdir()} == {"genes.bed", "out"}

    report = (tmp_path / "out" / "report.html").read_text()
    assert '<td class="genes">EVERYWHERE</td>' in report
    assert "sweepflow run --vcf toy.vcf.gz --samples toy.samples.tsv " in report
    assert " --outdir out " in report
    figures = tmp_path / "out" / "figures"
    assert (figures / "%2E%2E%2Fx.confusion.pdf").exists()
    shared = report + "".join(
        path.read_text() for path in figures.iterdir() if path.suffix != ".pdf"
    )
    for private in (*VcfFile(inputs["vcf"][0]).samples, "controlled_access", tmp_path.name):
        assert private not in shared


@pytest.mark.parametrize(
    ("text", "message"), [("2L\t0\t9\tA\n", "shares no contig"), ("LCT\n", "no genes in it")]
)
def test_bad_genes_stop_a_run_before_any_simulation(inputs, tmp_path, monkeypatch, text, message):
    monkeypatch.setattr(run_step, "fit", lambda *_, **__: pytest.fail("`fit` simulates"))
    (tmp_path / "genes.bed").write_text(text)
    with pytest.raises(InputError, match=message):
        api.run(**inputs, genes=tmp_path / "genes.bed", outdir=tmp_path / "out")
    assert not (tmp_path / "out").exists()

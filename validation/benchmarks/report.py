"""The size of large reports, and the time to write and open them. It needs Chromium on PATH."""

import tempfile
import time
from pathlib import Path

from tests.browser import start_browser, wait_for
from tests.report_inputs import WINDOW, write_results
from validation.benchmarks.measuring import SWEEPFLOW, run_command, run_parts, show, show_against

_GENE_SPACING = 50_000


def _measure(contigs: dict[str, int], sweeps: list[tuple], unscanned: list[tuple]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        results = write_results(
            folder / "all", contigs=contigs, sweeps=sweeps, unscanned=unscanned, variants=2000
        )
        genes, report = folder / "genes.bed", folder / "report.html"
        genes.write_text(
            "".join(
                f"{contig}\t{start}\t{start + 20_000}\t{contig}G{start // _GENE_SPACING}\t0\t+\n"
                for contig, windows in contigs.items()
                for start in range(0, windows * WINDOW, _GENE_SPACING)
            )
        )
        options = ["--genes", genes, "--out", report, "--figures", folder / "figures"]
        show(
            "plot with --figures",
            f"{run_command([*SWEEPFLOW, 'plot', results, *options]).cpu:.1f} CPU-s",
        )
        show_against("report.html", report.stat().st_size / 1e6, " MB", most=15)
        with start_browser() as browser:
            browser.execute_cdp_cmd("Performance.enable", {})
            started = time.perf_counter()
            browser.get(report.as_uri())
            for work, selector in (
                ("until the genome is drawn", "#genome-1[data-drawn]"),
                ("until every open figure is drawn", "body[data-drawn]"),
            ):
                wait_for(browser, f"document.querySelector('{selector}')")
                show_against(work, time.perf_counter() - started, " s", most=5)
            started = time.perf_counter()
            browser.execute_script("return search('rs1')")
            show("the first search", f"{time.perf_counter() - started:.1f} s")
            metrics = browser.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
            [used] = [metric["value"] for metric in metrics if metric["name"] == "ThreadTime"]
            show("the page's main thread", f"{used:.1f} CPU-s")
            if messages := browser.get_log("browser"):
                raise RuntimeError(f"the console has messages: {messages}")


def genome() -> None:
    """3 Gb: 30,000 windows on 20 chromosomes, 200 regions of 2,000 variants, and 60,000 genes."""
    contigs = {f"chr{number}": 1500 for number in range(1, 21)}
    sweeps = [
        (contig, window, "hard" if window % 300 else "soft", 0.01)
        for contig in contigs
        for window in range(0, 1500, 150)
    ]
    _measure(contigs, sweeps, [(contig, 700, 740, "masked") for contig in contigs])


def scaffolds() -> None:
    """5,000 scaffolds: half of 12 windows, half too short to scan, 200 regions and 70,000 genes."""
    contigs = {f"scaffold_{number}": 2 if number % 2 else 12 for number in range(5000)}
    sweeps = [(f"scaffold_{20 * number}", 6, "hard", 0.01) for number in range(200)]
    short = [(contig, 0, 2, "short_contig") for contig, windows in contigs.items() if windows == 2]
    _measure(contigs, sweeps, short)


if __name__ == "__main__":
    run_parts(__doc__, {"genome": genome, "scaffolds": scaffolds})

"""The CPU time, memory and disk of each step as a task of its own, for sizing a large run.

    python -m validation.benchmarks.steps --replicates 300 --vcf FILE [other options of extract]

Start-up is the time of the same step on next to no work, where the step can be given that.
"""

import argparse
import tempfile
from pathlib import Path

from validation.benchmarks.measuring import SWEEPFLOW, run_command


def measure(title: str, out: Path, *arguments: object) -> None:
    flag = "--outdir" if arguments[0] in ("call", "explain") else "--out"
    used = run_command([*SWEEPFLOW, *arguments, flag, out])
    size = sum(path.stat().st_size for path in (out.iterdir() if out.is_dir() else [out]))
    print(f"{title:<28}{used.cpu:8.1f}{used.peak_memory / 1e6:10.0f}{size / 1e6:12.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replicates", type=int, default=300)
    options, reading = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        genotypes, scenario, model = folder / "genotypes", folder / "s.yaml", folder / "model"
        print(f"{'step':<28}{'CPU s':>8}{'peak MB':>10}{'output MB':>12}")
        measure("extract", genotypes, "extract", *reading)
        measure("fit", scenario, "fit", genotypes)
        measure(
            "featurize, genome", folder / "genome", "featurize", genotypes, "--scenario", scenario
        )
        for purpose, replicates, flags in (
            ("start-up", 1, []),
            ("training", options.replicates, []),
            ("null", options.replicates, ["--null"]),
        ):
            simulations = folder / f"{purpose}.simulations"
            flags += ["--scenario", scenario, "--replicates", replicates, "--threads", 1]
            measure(f"simulate, {purpose}", simulations, "simulate", *flags)
            measure(f"featurize, {purpose}", folder / purpose, "featurize", simulations)
        measure("balance", folder / "balanced", "balance", folder / "training")
        measure("train", model, "train", folder / "balanced")
        scores = {source: folder / f"{source}.scores" for source in ("genome", "null")}
        for source, path in scores.items():
            measure(f"predict, {source}", path, "predict", folder / source, "--model", model)
        measure("call", folder / "calls", "call", *scores.values())
        explained = ("explain", folder / "genome", "--model", model, "--calls", folder / "calls")
        measure("explain", folder / "calls" / "explanations", *explained)
        measure("plot", folder / "report.html", "plot", folder / "calls", "--figures", folder / "f")
        print(scenario.read_text().partition("\n")[0])
        print(f"{len((folder / 'calls' / 'windows.tsv').read_text().splitlines()) - 1:,} windows")


if __name__ == "__main__":
    main()

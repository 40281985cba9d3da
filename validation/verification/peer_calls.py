"""What diploSHIC calls on the neutral genomes, when it is trained on the paper's scenario.

That is the model of a user who has no demographic one. Its training vectors come from our
simulator and statistics, which takes minutes where its own recipe takes hours.
"""

import argparse
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from sweepflow.features.diploshic_sets import FVEC_NAMES
from validation.helpers import read_rows, sweepflow
from validation.verification import genomes
from validation.verification.runs import CACHE, Finding

_FOLDER = CACHE / "diploshic"
_REPLICATES, _FRAME = 1000, 1_100_000


def _diploshic(*arguments: object) -> None:
    # It looks for its other scripts beside the path that it was called by.
    program = Path(str(shutil.which("diploSHIC"))).resolve()
    subprocess.run([program, *map(str, arguments)], check=True, capture_output=True)


def _model(threads: int) -> tuple[Path, Path]:
    files = _FOLDER / "model.json", _FOLDER / "model.weights.h5"
    if not files[1].exists():
        for label, name in FVEC_NAMES.items():
            simulations = _FOLDER / "simulations"
            options = ("--replicates", _REPLICATES, "--class", label, "--threads", threads)
            sweepflow("simulate", "--scenario", "paper-constant", *options, "--out", simulations)
            sweepflow("featurize", simulations, "--format", "fvec", "--out", _FOLDER / name)
        _diploshic("train", f"{_FOLDER}/", f"{_FOLDER}/", _FOLDER / "model")
    return files


def _classes(vcf: Path, threads: int) -> Counter[str]:
    calls = _FOLDER / f"{vcf.name}.tsv"
    if not calls.exists():
        model, lines = _model(threads), []
        for contig in range(1, genomes.NEUTRAL_CONTIGS + 1):
            vectors = _FOLDER / "contig.fvec"
            _diploshic(
                "fvecVcf",
                "diploid",
                vcf,
                contig,
                genomes.NEUTRAL_LENGTH,
                vectors,
                "--winSize",
                _FRAME,
            )
            lines += vectors.read_text().splitlines(keepends=True)[bool(lines) :]
            vectors.unlink()
        (_FOLDER / "genome.fvec").write_text("".join(lines))
        _diploshic("predict", *model, _FOLDER / "genome.fvec", calls)
    return Counter(row["predClass"] for row in read_rows(calls))


def check_diploshic(options: argparse.Namespace) -> Iterator[Finding]:
    if shutil.which("diploSHIC") is None:
        yield Finding(None, "diploSHIC: skipped, as it is not on PATH")
        return
    for vcf in sorted(genomes.CACHE.glob(f"neutral-*-{options.seed}.vcf.gz")):
        classes = _classes(vcf, options.threads)
        yield Finding(
            None,
            f"diploSHIC on {vcf.name}: {classes['hard'] + classes['soft']} sweep windows and "
            f"{classes['neutral']} neutral, of {classes.total()}",
        )

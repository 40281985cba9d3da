"""nSL and XP-nSL from a VCF, beside selscan: `python -m validation.benchmarks.shared_lengths`."""

import functools
import shutil
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from sweepflow import api
from sweepflow.core.contrast import rows_of
from sweepflow.observation.pairs import apart
from validation.benchmarks.measuring import run_command, run_parts, show, show_against

_CHROMOSOMES, _LENGTH, _RATE = 100, 10_000_000, 1.25e-8


def _ours(
    files: list[Path], positions: np.ndarray, *, phased: bool
) -> tuple[np.ndarray, np.ndarray]:
    both = [next(api.extract(vcf=[path]).read()) for path in files]
    if len(both) == 1:
        return both[0].positions, api.nsl(both[0], phased=phased)
    return positions, api.xp_nsl(both[0], both[1], positions, phased=phased)


def _compare(name: str, *, phased: bool) -> None:
    if not shutil.which("selscan"):
        return show(name, "skipped, as selscan is not on PATH")
    history = api.SizeHistory.constant(10_000)
    pooled = api.simulate_locus(
        sample_size=_CHROMOSOMES,
        length=_LENGTH,
        history=history,
        mutation_rate=_RATE,
        recombination_rate=_RATE,
        sweep=api.Sweep(_LENGTH / 2, 0.02, final_frequency=0.7),
        contrast=api.Contrast(_CHROMOSOMES, history, 2000),
        seed=1,
    )
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder) / each for each in ("a.vcf", "b.vcf")][: 1 + (name == "xpnsl")]
        for path, own in zip(files, apart(pooled, _CHROMOSOMES), strict=False):
            api.write_vcf(path, [replace(own, phased=phased)])
        inputs = [
            word for pair in zip(("--vcf", "--vcf-ref"), files, strict=False) for word in pair
        ]
        flags = ["--threads", 1, "--out", "x", *["--unphased"] * (not phased)]
        peer = run_command(["selscan", f"--{name}", *inputs, *flags], cwd=folder).cpu
        table = np.genfromtxt(Path(folder) / f"x.{name}.out", names=True)
        _ours(files, pooled.positions, phased=phased)
        started = time.process_time()
        positions, scores = _ours(files, pooled.positions, phased=phased)
        seconds = time.process_time() - started
    pairs = np.array([scores[rows_of(table["pos"].astype(int) - 1, positions)], table[name]])
    show(
        "correlation of the SNPs' scores",
        f"{np.corrcoef(pairs[:, np.isfinite(pairs).all(0)])[0, 1]:.3f}",
    )
    show_against(f"{seconds:.2f} s against selscan's {peer:.1f} s", peer / seconds, "×", least=2)


def main() -> None:
    parts = {}
    for name in ("nsl", "xpnsl"):
        for mode in ("phased", "unphased"):
            parts[f"{name}-{mode}"] = part = functools.partial(
                _compare, name, phased=mode == "phased"
            )
            part.__doc__ = f"{_CHROMOSOMES // 2} individuals of each population, over 10 Mb."
    run_parts(__doc__, parts)


if __name__ == "__main__":
    main()

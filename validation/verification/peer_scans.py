"""The peaks that other scans rank first. Each is run if it is on PATH.

They are given phase and ancestral alleles where they can use them, which sweepflow is not.
"""

import itertools
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import cyvcf2
import numpy as np
from scipy.ndimage import uniform_filter1d

from sweepflow.core.genotypes import Genotypes
from sweepflow.formats.vcf_writer import write_vcf
from sweepflow.observation.pairs import apart
from validation.verification.runs import TRUE_WITHIN
from validation.verification.swept_genomes import Site

# Positions and their scores, on one contig.
Track = tuple[np.ndarray, np.ndarray]
# A score, a contig and a position.
Peak = tuple[float, str, float]

# Nothing this near a higher peak is a peak, which spares the scans most of their shoulders.
_ONE_PEAK, _STEP, _WIDTHS = 1_000_000, 10_000, (20_000, 50_000, 100_000)


def _contigs(vcf: Path) -> Iterator[Genotypes]:
    """The simulated VCFs hold each chromosome in its column, and REF is ancestral."""
    reader = cyvcf2.VCF(str(vcf))
    rows: dict[str, list[np.ndarray]] = {name: [] for name in reader.seqnames}
    for record in reader:
        rows[record.CHROM].append(
            np.append(record.start, record.genotype.array()[:, :2]).astype(np.int32)
        )
    for name, length in zip(reader.seqnames, reader.seqlens, strict=True):
        table = np.array(rows.pop(name))
        yield replace(
            Genotypes.from_haplotypes(table[:, 0], table[:, 1:], length=length), contig=name
        )


def _output(folder: Path, pattern: str, *command: object) -> Path:
    subprocess.run([*map(str, command)], cwd=folder, check=True, capture_output=True)
    return next(folder.glob(pattern))


def _in_windows(positions: np.ndarray, values: np.ndarray, end: int, width: int) -> Track:
    sums, edges = np.histogram(positions, np.arange(0, end + 1, _STEP), weights=values)
    return edges[:-1], uniform_filter1d(sums, width // _STEP)


def _diversity(contig: Genotypes, _folder: Path) -> Track:
    carriers, called = contig.allele_counts()
    return _in_windows(contig.positions, -carriers * (called - carriers) / 1.0, contig.end, 200_000)


def _raisd(_contig: Genotypes, folder: Path) -> Track:
    report = _output(folder, "RAiSD_Report*", "RAiSD", "-n", "x", "-I", "x.vcf", "-f", "-R", "-s")
    table = np.loadtxt(report, comments="/")
    return table[:, 0], table[:, -1]


def _lassip(column: str, *flags: str) -> Callable[[Genotypes, Path], Track]:
    def scan(_contig: Genotypes, folder: Path) -> Track:
        names = cyvcf2.VCF(str(folder / "x.vcf")).samples
        (folder / "pops").write_text("".join(f"{name}\tp\n" for name in names))
        command = (
            "lassip --vcf x.vcf --pop pops --filter-level 0 --hapstats --winsize 101 --winstep 25"
        )
        table = np.genfromtxt(
            _output(folder, f"{column}*.gz", *command.split(), "--out", column, *flags), names=True
        )
        return (table["start"] + table["end"]) / 2, table[f"p_{column}"]

    return scan


def _nsl_tracks(scores: dict[Genotypes, np.ndarray]) -> Iterator[Track]:
    """The share of SNPs in 100 kb that are 2 SD from others of their frequency."""
    every = np.vstack(list(scores.values()))
    classes, values = (every[:, 1] * 50).astype(int), every[:, 2]
    counts = np.maximum(np.bincount(classes), 1)
    means = np.bincount(classes, values) / counts
    deviations = np.sqrt(np.bincount(classes, (values - means[classes]) ** 2) / counts)
    for contig, (positions, frequencies, own) in ((at, each.T) for at, each in scores.items()):
        place = (frequencies * 50).astype(int)
        extreme = abs(own - means[place]) > 2 * deviations[place]
        (starts, high), (_, snps) = (
            _in_windows(positions, 1.0 * at, contig.end, 100_000)
            for at in (extreme, extreme | ~extreme)
        )
        yield starts, high / np.maximum(snps, 1)


def _peaks(contig: str, track: Track) -> Iterator[Peak]:
    positions, scores = track
    while len(scores):
        best = np.argmax(scores)
        yield scores[best], contig, positions[best]
        far = abs(positions - positions[best]) > _ONE_PEAK
        positions, scores = positions[far], scores[far]


def ranked_peaks(vcf: Path) -> dict[str, list[Peak]]:
    scans = {"π": _diversity} | ({"RAiSD": _raisd} if shutil.which("RAiSD") else {})
    if shutil.which("lassip"):
        scans |= {"H12": _lassip("h12"), "G123": _lassip("g123", "--unphased")}
    found: dict[str, list[Peak]] = {name: [] for name in scans}
    nsl = {}
    for contig in _contigs(vcf):
        with tempfile.TemporaryDirectory() as name:
            write_vcf((folder := Path(name)) / "x.vcf", [contig])
            for peer, scan in scans.items():
                found[peer] += _peaks(contig.contig, scan(contig, folder))
            if shutil.which("selscan"):
                out = _output(
                    folder,
                    "x.nsl.out",
                    *["selscan", "--nsl", "--vcf", "x.vcf", "--threads", "1", "--out", "x"],
                )
                table = np.genfromtxt(out, names=True)
                nsl[contig] = np.column_stack([table[at] for at in ("pos", "freq", "nsl")])
    if nsl:
        found["nSL"] = [
            at
            for contig, track in zip(nsl, _nsl_tracks(nsl), strict=True)
            for at in _peaks(contig.contig, track)
        ]
    return {name: sorted(peaks, reverse=True) for name, peaks in found.items()}


def selscan_xp_nsl(both: Sequence[Genotypes], folder: Path, *flags: str) -> np.ndarray:
    """selscan's table, for two populations at the same SNPs."""
    for name, own in zip(("x.vcf", "y.vcf"), both, strict=True):
        write_vcf(folder / name, [own])
    command = ["selscan", "--xpnsl", "--vcf", "x.vcf", "--vcf-ref", "y.vcf", "--threads", "1"]
    return np.genfromtxt(_output(folder, "x.xpnsl.out", *command, "--out", "x", *flags), names=True)


def contrast_peaks(vcf: Path, individuals: int) -> dict[str, list[Peak]]:
    """Hudson's Fst, and selscan's XP-nSL without phase, each in windows of three widths.

    individuals: so many, from the first on, are the population that is scanned.
    """
    found: dict[str, list[Peak]] = {}
    for contig in _contigs(vcf):
        both, ratios = apart(contig, 2 * individuals), {}
        p, q = (own.haplotypes().mean(axis=1) for own in both)
        between, within = p + q - 2 * p * q, (p * (1 - p) + q * (1 - q)) / (1 - 0.5 / individuals)
        ratios["Fst"] = contig.positions, between - within, between
        if shutil.which("selscan"):
            with tempfile.TemporaryDirectory() as name:
                table = selscan_xp_nsl(both, Path(name), "--unphased")
            ratios["XP-nSL"] = table["pos"], table["xpnsl"], np.ones(len(table))
        for (name, (places, *parts)), width in itertools.product(ratios.items(), _WIDTHS):
            (starts, upper), (_, lower) = (
                _in_windows(places, at, contig.end, width) for at in parts
            )
            # A window with few SNPs is drawn towards 0.
            track = starts, upper / (lower + lower.mean() / 4)
            found.setdefault(f"{name} in {width // 1000} kb", []).extend(
                _peaks(contig.contig, track)
            )
    return {name: sorted(peaks, reverse=True) for name, peaks in found.items()}


def found_before(peaks: Sequence[Peak], sites: Sequence[Site], false: int) -> set[Site]:
    """The sweeps that are ranked before one more false peak than are allowed."""
    by_contig, found = {site.contig: site for site in sites}, set()
    for _, contig, position in peaks:
        if abs(position - by_contig[contig].position) <= TRUE_WITHIN:
            found.add(by_contig[contig])
        elif (false := false - 1) < 0:
            break
    return found

"""Genomes with a sweep under way on each contig, and its favoured variant among their SNPs."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from sweepflow.core.genotypes import Genotypes
from sweepflow.core.rates import RateMap
from sweepflow.formats.vcf_writer import write_vcf
from sweepflow.runtime.output import write_text
from validation.verification import genomes
from validation.verification.swept_genomes import RATE, Site
from validation.verification.wright_fisher import Outcome, swept_genealogy

_LENGTH, _STRENGTHS, _FREQUENCIES, _STANDING = 4_000_000, (0.02, 0.05), (0.6, 0.9), (0.01, 0.1)


@dataclass(frozen=True)
class Case:
    """uneven: whether there are hotspots and uneven mutation rates."""

    history: str = "constant"
    uneven: bool = False
    soft: bool = False
    individuals: int = genomes.INDIVIDUALS


CASES = {
    "hard": Case(),
    "uneven": Case(uneven=True),
    "soft": Case(soft=True),
    "100-diploids": Case(individuals=100),
    "out-of-africa": Case("out-of-africa", uneven=True),
}


@dataclass(frozen=True)
class Favoured(Site):
    """onset: in generations ago.

    alike: the SNPs of its contig with just its carriers, itself among them.
    """

    onset: int
    alike: int


def _contig(name: str, index: int, seed: int) -> tuple[Genotypes, Favoured]:
    case, generator = (
        CASES[name],
        np.random.default_rng([seed, 400, list(CASES).index(name), index]),
    )
    mutation = recombination = RateMap.uniform(RATE, _LENGTH)
    if case.uneven:
        mutation = genomes.uneven_mutation(_LENGTH, generator)
        recombination = genomes.with_hotspots(RATE, _LENGTH, generator)
    site = int(_LENGTH / 2 + generator.uniform(-300_000, 300_000))
    swept = swept_genealogy(
        *(genomes.size_history(case.history), 2 * case.individuals, recombination, site),
        *(generator.uniform(*_STRENGTHS), case.soft * generator.uniform(*_STANDING)),
        *(Outcome(_FREQUENCIES), generator),
    )
    positions, haplotypes = genomes.mutated(swept.genealogy, mutation, generator)
    before, after = positions < site, positions > site
    positions = np.concatenate([positions[before], [site], positions[after]])
    haplotypes = np.vstack([haplotypes[before], swept.carriers, haplotypes[after]])
    made = Genotypes.from_haplotypes(positions, haplotypes, length=_LENGTH)
    contig, alike = f"chr{index + 1}", int(np.all(haplotypes == swept.carriers, axis=1).sum())
    kind = "soft" if case.soft else "hard"
    return replace(made, contig=contig), Favoured(contig, site, name, kind, swept.onset, alike)


def cached(name: str, count: int, seed: int) -> tuple[dict[str, Path], list[Favoured]]:
    """The genome as a `phased` VCF with ancestral alleles, and an `unphased` one without."""
    stem = genomes.CACHE / f"favoured-{name}-{count}-{seed}"
    vcfs = {mode: Path(f"{stem}-{mode}.vcf.gz") for mode in ("phased", "unphased")}
    if not (truth := Path(f"{stem}.json")).exists():
        contigs, sites = zip(*(_contig(name, index, seed) for index in range(count)), strict=True)
        write_vcf(vcfs["phased"], contigs)
        plain = (replace(at, phased=False, polarised=at.polarised & False) for at in contigs)
        write_vcf(vcfs["unphased"], plain)
        write_text(truth, json.dumps([*map(asdict, sites)]))
    return vcfs, [Favoured(**fields) for fields in json.loads(truth.read_text())]

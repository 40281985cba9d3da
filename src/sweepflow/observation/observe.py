"""Observing simulated genotypes as the data were observed.

A template is one real frame with its alleles erased: its mask, its genetic map, and the missing
calls at a sample of its SNPs.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.frames import WINDOWS_PER_FRAME
from sweepflow.core.genotypes import Genotypes
from sweepflow.observation import calling_errors
from sweepflow.observation.model import Observation

# An unrecognised loss of records: its length in frames, and the share of SNPs that it keeps.
_THINNED_LENGTH = (0.02, 0.3)
_THINNED_RETENTION = (0.03, 0.7)
# In frames: the shortest gap beside which records may thin out, and how far they take to recover.
_SHORTEST_GAP = 0.01
_RECOVERY_LENGTH = (0.02, 0.25)
# In windows: how far from the frame's middle an added gap begins, and its length.
_ADDED_GAP_DISTANCE, _ADDED_GAP_LENGTH = (0, 1), (0.2, 4)


def templates_of(
    templates: Sequence[Genotypes], kind: int, *, second: bool = False
) -> list[Genotypes]:
    return [each for each in templates if each.contig == template_name(kind, second=second)]


def template_name(kind: int, *, second: bool = False) -> str:
    """A template's contig: the number of its kind of contig, from 1, and b for a contrast's."""
    return f"{kind + 1}{'b' * second}"


def draw_template(
    templates: Sequence[Genotypes], generator: np.random.Generator
) -> Genotypes | None:
    return templates[int(generator.integers(len(templates)))] if templates else None


def observe(
    genotypes: Genotypes,
    seen: Observation,
    template: Genotypes | None,
    generator: np.random.Generator,
    *,
    for_training: bool,
    frame_length: int | None = None,
) -> Genotypes:
    """A complete simulation as the data would have shown it, whoever made it.

    frame_length: if it is longer than a frame. Losses are as common in each as in a lone one.
    """
    frame = frame_length or genotypes.end
    genotypes = _as_called(genotypes, seen, (template or genotypes).ploidy, frame, generator)
    genotypes = with_losses(genotypes, seen, template, frame, generator, for_training=for_training)
    return mispolarise(_filtered(genotypes, seen, generator), seen, generator)


def as_recorded(
    genotypes: Genotypes,
    seen: Observation,
    template: Genotypes | None,
    frame: int,
    generator: np.random.Generator,
) -> Genotypes:
    """As `observe`, but with no other loss than the template's, and with allele 1 still derived."""
    genotypes = _as_called(genotypes, seen, (template or genotypes).ploidy, frame, generator)
    return _filtered(
        lay_template(genotypes, template, generator) if template else genotypes, seen, generator
    )


def with_losses(
    genotypes: Genotypes,
    seen: Observation,
    template: Genotypes | None,
    frame: int,
    generator: np.random.Generator,
    *,
    for_training: bool,
) -> Genotypes:
    """The template's mask and missing calls, and the losses of SNPs that data do not show."""
    frames = range(round(genotypes.end / frame))
    for _ in frames:
        if generator.random() < seen.thinned_fraction:
            genotypes = thin_a_stretch(genotypes, frame, generator)
    if template is not None:
        genotypes = lay_template(genotypes, template, generator)
    # Too few real frames have a gap by their centre to learn from. The null has only real ones.
    for _ in frames if for_training and seen.added_gap_fraction else ():
        if generator.random() < seen.added_gap_fraction:
            genotypes = add_a_gap(genotypes, frame, generator)
    if seen.thinned_edge_fraction:
        genotypes = thin_beside_gaps(genotypes, seen.thinned_edge_fraction, frame, generator)
    return genotypes


def _filtered(genotypes: Genotypes, seen: Observation, generator: np.random.Generator) -> Genotypes:
    genotypes = genotypes.common(least := seen.minimum_minor_count)
    if loss := seen.rare_allele_loss.draw_unless_fixed(generator):
        reach = seen.rare_allele_reach
        genotypes = calling_errors.lose_rare_alleles(genotypes, least, loss, reach, generator)
    if seen.minimum_spacing > 1:
        genotypes = calling_errors.keep_apart(genotypes, seen.minimum_spacing)
    return genotypes


def _as_called(
    genotypes: Genotypes,
    seen: Observation,
    ploidy: np.ndarray,
    frame: int,
    generator: np.random.Generator,
) -> Genotypes:
    priors = (seen.inbreeding, seen.allele_error, seen.heterozygote_loss, seen.switch_error)
    inbreeding, error, loss, switches = (each.draw_unless_fixed(generator) for each in priors)
    called, diploids = genotypes, int(np.sum(ploidy == 2))
    if inbreeding:
        called = calling_errors.inbreed(called, diploids, inbreeding, frame, generator)
    if error:
        called = calling_errors.flip_alleles(called, error, generator)
    if loss or switches:
        called = calling_errors.miscall_heterozygotes(called, diploids, loss, switches, generator)
    return genotypes if called is genotypes else called.segregating()


def lay_template(
    genotypes: Genotypes, template: Genotypes, generator: np.random.Generator
) -> Genotypes:
    """Mask the genotypes, and give each SNP the missing calls of a real one nearby."""
    kept = genotypes.select(intervals.contains(template.accessible, genotypes.positions))
    kept = replace(kept, accessible=template.accessible, genetic_map=template.genetic_map)
    if not template.missing.any():
        return kept
    nearby = np.searchsorted(template.positions, kept.positions)
    nearby += generator.integers(-3, 3, len(nearby))
    missing = template.missing[np.clip(nearby, 0, len(template.positions) - 1)]
    return replace(kept, alleles=kept.alleles & ~missing, missing=missing).segregating()


def mispolarise(
    genotypes: Genotypes, seen: Observation, generator: np.random.Generator
) -> Genotypes:
    """Know the ancestral allele of only a share of the SNPs, and get a share of those wrong."""
    if not seen.polarised_fraction:
        return genotypes
    shares = [[seen.polarised_fraction], [seen.mispolarised_fraction]]
    known, flipped = generator.random((2, len(genotypes.positions))) < shares
    called = ~genotypes.missing & genotypes.everyone()
    alleles = np.where(flipped[:, None], genotypes.alleles ^ called, genotypes.alleles)
    return replace(genotypes, alleles=alleles, polarised=known)


def thin_a_stretch(genotypes: Genotypes, frame: int, generator: np.random.Generator) -> Genotypes:
    """Lose SNPs from one stretch without masking it, as poor mapping or conservation does."""
    reach = frame * generator.uniform(*_THINNED_LENGTH) / 2
    outside = abs(genotypes.positions - generator.uniform(0, genotypes.end)) > reach
    retained = generator.random(len(outside)) < generator.uniform(*_THINNED_RETENTION)
    return genotypes.select(outside | retained)


def add_a_gap(genotypes: Genotypes, frame: int, generator: np.random.Generator) -> Genotypes:
    """Mask a stretch that begins in or beside a lone frame's central window, or else anywhere."""
    nearer = generator.uniform(*_ADDED_GAP_DISTANCE)
    farther = nearer + generator.uniform(*_ADDED_GAP_LENGTH)
    offsets = generator.choice([-1, 1]) * np.array([nearer, farther])
    middle = genotypes.end * (0.5 if frame == genotypes.end else generator.random())
    gap = np.sort(middle + frame * offsets / WINDOWS_PER_FRAME)
    return genotypes.without(intervals.span(*gap))


def thin_beside_gaps(
    genotypes: Genotypes, share: float, frame: int, generator: np.random.Generator
) -> Genotypes:
    """Lose ever more SNPs towards a share of the edges of gaps, as in the repeats that flank one.

    A gap is any long inaccessible stretch, so the end of a contig has such an edge too.
    """
    gaps = intervals.complement(genotypes.accessible, 0, genotypes.end)
    gaps = gaps[np.diff(gaps)[:, 0] >= _SHORTEST_GAP * frame]
    retention = np.ones(len(genotypes.positions))
    for side, outward in enumerate((-1, 1)):
        for edge in gaps[:, side]:
            if generator.random() < share:
                reach = frame * generator.uniform(*_RECOVERY_LENGTH)
                lowest = generator.uniform(*_THINNED_RETENTION)
                distances = outward * (genotypes.positions - edge)
                rising = np.interp(distances, [0, reach], [lowest, 1], left=1)
                retention = np.minimum(retention, rising)
    return genotypes.select(generator.random(len(retention)) < retention)

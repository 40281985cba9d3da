"""The `extract` step: one population of VCF or BCF files to packed genotypes."""

import hashlib
import logging
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from sweepflow.errors import InputError
from sweepflow.extraction import kernels
from sweepflow.extraction.contigs import Contig
from sweepflow.extraction.populations import SampleTable
from sweepflow.extraction.records import PackedBatch, packed_batches
from sweepflow.extraction.sample_checks import check_samples
from sweepflow.extraction.side_files import SideFiles
from sweepflow.extraction.store import RecordStore
from sweepflow.formats.archive import create_archive
from sweepflow.formats.contig_names import ContigNames, natural_order
from sweepflow.formats.genotype_file import GenotypeWriter
from sweepflow.formats.regions import Regions
from sweepflow.formats.text import listing
from sweepflow.formats.vcf_file import VcfFile

logger = logging.getLogger(__name__)

MOST_CONTIGS = 1_000_000


def choose_populations(
    vcf: list[Path], samples: Path | None, requested: list[str] | None, minimum: int
) -> list[str | None]:
    """The populations to analyse, judged from the headers. `[None]` without a samples file.

    Without a request they are all that have at least `minimum` individuals in the VCF.
    """
    table = SampleTable([VcfFile(path) for path in vcf], samples)
    for name in requested or ():
        table.check(name)
    names = list(dict.fromkeys(requested or sorted(table.members)))
    small = [name for name in names if len(table.members[name]) < minimum]
    if small and (requested or small == names):
        sizes = listing(f"{name} has {len(table.members[name])}" for name in small)
        raise InputError(
            f"{samples or vcf[0]}: a scan needs at least {minimum} individuals of a population, "
            f"but {sizes if samples else f'the VCF has {len(table.members[small[0]])}'}. "
            "Give a larger sample."
        )
    if small:
        logger.info("Populations left out, with under %d individuals: %s.", minimum, listing(small))
    names = [name for name in names if name not in small]
    for name in names:
        table.check(name)
    return list(names) if samples else [None]


def _store_all(store: RecordStore, batches: Iterator[PackedBatch], path: Path) -> None:
    with tqdm(desc=f"Reading {path.name}", unit=" records", disable=None, leave=False) as bar:
        for batch in batches:
            store.add(batch)
            bar.update(len(batch.records))
            if len(store.contigs) > MOST_CONTIGS:
                raise InputError(
                    f"{path}: it has records on over {MOST_CONTIGS:,} contigs, which is the limit. "
                    "Choose the long ones with --region."
                )


def _contig_lengths(files: Sequence[VcfFile], store: RecordStore) -> dict[str, int]:
    """Of every contig that the files are known to have; 0 where no header gives it."""
    lengths = dict.fromkeys(store.contigs, 0)
    for file in files:
        for name in (*file.lengths, *file.contigs_passed):
            lengths[name] = max(lengths.get(name, 0), file.lengths.get(name, 0))
    return lengths


def _require_records(
    source: str, store: RecordStore, regions: Regions | None, lengths: dict[str, int]
) -> None:
    known = ContigNames(lengths)
    for name in regions.contigs if regions else ():
        if not known.find(name):
            raise InputError(
                f"{source}: there is no contig {name}. Give --region one of "
                f"{listing(sorted(lengths, key=natural_order), 30)}."
            )
    if not store.contigs:
        remedy = " in the region. Check --region" if regions else ". Give a VCF with genotypes"
        raise InputError(f"{source}: there are no records{remedy}.")


def _digest(samples: Sequence[str], ploidy: np.ndarray) -> str:
    return hashlib.sha256("\t".join(samples).encode() + ploidy.tobytes()).hexdigest()[:16]


def extract(
    *,
    vcf: list[Path],
    out: Path,
    samples: Path | None = None,
    population: str | None = None,
    region: list[str] | None = None,
    mask: Path | None = None,
    exclude: Path | None = None,
    ancestral: Path | None = None,
    genetic_map: Path | None = None,
    min_depth: int = 0,
    min_gq: int = 0,
) -> None:
    """Write the genotypes of one population, for `GenotypeFiles`. docs/inputs.md has the rules."""
    inputs = [path for path in (*vcf, samples, mask, exclude, ancestral, genetic_map) if path]
    if out.exists() and any(out.samefile(path) for path in inputs):
        raise InputError(f"{out}: this is one of the inputs. Give --out another name.")
    files = [VcfFile(path) for path in vcf]
    source = listing(map(str, vcf), 3)
    chosen = SampleTable(files, samples).population(population)
    regions = Regions(region, [name for file in files for name in file.lengths]) if region else None
    with (
        create_archive(out, "genotypes") as archive,
        tempfile.TemporaryFile(dir=out.parent) as scratch,
    ):
        side = SideFiles(
            mask=mask,
            exclude=exclude,
            ancestral=ancestral,
            genetic_map=genetic_map,
            scratch=scratch,
        )
        store = RecordStore(scratch, len(chosen.samples))
        for file in files:
            batches = packed_batches(
                file,
                chosen.samples,
                regions,
                min_depth=min_depth,
                min_gq=min_gq,
                reads_ancestral=ancestral is None,
            )
            _store_all(store, batches, file.path)
        lengths = _contig_lengths(files, store)
        _require_records(source, store, regions, lengths)
        side.match(lengths, {name: each.last_position for name, each in store.contigs.items()})
        contigs = [
            Contig(name, store, side, regions.on(name) if regions else None, lengths[name])
            for name in sorted(store.contigs, key=natural_order)
        ]
        findings = check_samples(contigs, chosen.samples)

        writer = GenotypeWriter(archive)
        counts = np.zeros(len(kernels.CAUSES), dtype=np.int64)
        for contig in contigs:
            if contig.span is None:
                contig.count_unscanned(counts)
                continue
            ploidy = findings.ploidy(contig)
            pieces = contig.pieces(ploidy, findings.paralogs(contig), counts)
            writer.add_contig(pieces, _digest(chosen.samples, ploidy))
        if counts[kernels.NO_GENOTYPES] == counts.sum():
            raise InputError(
                f"{source}: no record has a called genotype (FORMAT/GT) for these samples. Call "
                "genotypes first, or lower --min-depth and --min-gq."
            )
        notes = [*chosen.notes, *side.notes, *findings.notes]
        if all_sites := sum(contig.all_sites for contig in contigs):
            notes.append(f"Contigs whose invariant records give accessibility: {all_sites:,}.")
        by_cause = dict(zip(kernels.CAUSES, counts.tolist(), strict=True))
        names = listing((path.name for path in vcf), 3)
        writer.finish(
            source=names,
            population=chosen.name,
            samples=chosen.samples,
            counts=by_cause,
            notes=notes,
            refusal=findings.refusal and f"{names}: {findings.refusal}",
        )
    outcome = ", ".join(f"{n:,} {cause.replace('_', ' ')}" for cause, n in by_cause.items() if n)
    logger.info("Read %s records of %s: %s.", f"{counts.sum():,}", chosen.name, outcome)
    for line in (*side.notes, *filter(None, [findings.refusal])):
        logger.info(line)

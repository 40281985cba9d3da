"""From a population's records to its genotypes, with side files that are read once for all."""

import hashlib
import logging
import tempfile
import weakref
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import BinaryIO, Self

import numpy as np

from sweepflow.core.errors import InputError, SharedInputError
from sweepflow.core.wording import describe_counts, listing
from sweepflow.extraction import kernels
from sweepflow.extraction.contigs import Contig
from sweepflow.extraction.genome import Genome, GenotypeWriter
from sweepflow.extraction.options import DataOptions, SideOptions
from sweepflow.extraction.populations import SampleTable
from sweepflow.extraction.reader import Reader, open_readers
from sweepflow.extraction.records_file import Records, Source
from sweepflow.extraction.sample_checks import check_samples
from sweepflow.extraction.side_files import SideFiles
from sweepflow.extraction.split import source_of, split
from sweepflow.extraction.store import RecordStore
from sweepflow.formats.contig_names import ContigNames, natural_order, read_aliases
from sweepflow.formats.regions import Regions
from sweepflow.runtime.archive import create_archive
from sweepflow.runtime.options import Shards
from sweepflow.runtime.output import nearest_folder
from sweepflow.runtime.progress import progress

logger = logging.getLogger(__name__)

MOST_CONTIGS = 1_000_000


class Dataset:
    """lengths: of the contigs in the files' headers; 0 where none gives the assembly's."""

    def __init__(
        self,
        options: SideOptions,
        sources: Sequence[Source],
        region: Sequence[str],
        scratch: BinaryIO,
    ) -> None:
        """No record is needed yet. scratch: an empty file, which gets the ancestral sequences."""
        self._options, self._met = options, dict[str, None]()
        self._source = listing(dict.fromkeys(source.name for source in sources), 3)
        self.lengths = _lengths(sources, [], only_true=True)
        self._header = ContigNames(self.lengths)
        self._regions = Regions(region, self.lengths) if region else None
        self.aliases = read_aliases(options.contig_aliases)
        self._side = SideFiles(options, self.lengths, self.aliases, self._is_wanted, scratch)
        for note in self._side.notes:
            logger.info(note)

    @classmethod
    def of(cls, options: DataOptions, files: Sequence[Reader], scratch: BinaryIO) -> Self:
        """Reading can take hours, so this finds all the mistakes that it can beforehand."""
        for file in files:
            file.rules(options)
        return cls(options, [source_of(at, Shards()) for at in files], options.region, scratch)

    def _is_wanted(self, contig: str) -> bool:
        """False for a contig of the header that no region is on."""
        name = self._header.find(contig)
        return not (name and self._regions) or self._regions.on(name) is not None

    def admit(self, contig: str, numbered: bool) -> None:
        """Refuse what only records show, as soon as they do. numbered: see `PackedBatch`."""
        if contig not in self._met:
            self._met[contig] = None
            self._side.admit(self.lengths, self._met)
        if numbered and self._options.ancestral:
            raise SharedInputError(
                f"{self._source}: its alleles are numbers, which cannot be compared with the "
                "bases of --ancestral. Leave that out, or give INFO/AA."
            )
        if len(self._met) > MOST_CONTIGS:
            raise SharedInputError(
                f"{self._source}: it has records on over {MOST_CONTIGS:,} contigs, which is the "
                "limit. Choose the long ones with --region."
            )

    def _require_records(self, store: RecordStore, lengths: Mapping[str, int]) -> None:
        known = ContigNames(lengths)
        for name in self._regions.contigs if self._regions else ():
            if not known.find(name):
                raise SharedInputError(
                    f"{self._source}: there is no contig {name}. Give --region one of "
                    f"{listing(sorted(lengths, key=natural_order), 30)}."
                )
        if not store.contigs:
            where = (
                " in the region. Check --region" if self._regions else ". Give a VCF with genotypes"
            )
            raise SharedInputError(f"{self._source}: there are no records{where}.")

    def extract(self, chosen: Records, out: Path) -> Genome:
        """The genotypes of one population, which are kept in the file `out`."""
        regions, names = self._regions, self._source
        with (
            create_archive(out, "genotypes") as archive,
            tempfile.TemporaryFile(dir=out.parent) as scratch,
        ):
            store = RecordStore(scratch, len(chosen.samples))
            for batch in chosen.batches():
                self.admit(batch.contig, batch.numbered)
                store.add(batch)
            lengths = _lengths(chosen.sources, list(store.contigs), only_true=False)
            self._require_records(store, lengths)
            spans = {
                name: (store.contigs[name].first_position, store.contigs[name].last_position)
                for name in sorted(store.contigs, key=natural_order)
            }
            side = self._side.on(dict.fromkeys(lengths, 0) | self.lengths, spans)
            contigs = [
                Contig(name, store, side, regions.on(name) if regions else None, lengths[name])
                for name in spans
            ]
            findings = check_samples(contigs, chosen.samples, store.tallies, store.read_chances())

            writer = GenotypeWriter(archive)
            counts = np.zeros(len(kernels.CAUSES), dtype=np.int64)
            for contig in progress(contigs, f"Extracting {chosen.population}", "contigs"):
                if contig.span is None:
                    contig.count_unscanned(counts)
                    continue
                ploidy = findings.ploidy(contig)
                pieces = contig.pieces(ploidy, findings.paralogs(contig), counts)
                writer.add_contig(pieces, _digest(chosen.samples, ploidy))
            records = dict(zip(kernels.CAUSES, counts.tolist(), strict=True))
            calls = _calls_by_cause(store, contigs)
            if counts[kernels.NO_GENOTYPES] == counts.sum():
                raise InputError(
                    f"{self._source}: no record has a called genotype (FORMAT/GT) for these samples"
                    f"; calls: {describe_counts(calls)}. Call genotypes first, or lower "
                    "--min-depth and --min-gq."
                )
            remarks = side.notes + _notes_on_contigs(store, contigs)
            writer.finish(
                source=names,
                population=chosen.population,
                samples=chosen.samples,
                counts=records,
                calls=calls,
                notes=[*chosen.notes, *self._side.notes, *remarks, *findings.notes],
                side_files=self._options.side_files,
                refusal=findings.refusal and f"{names}: {findings.refusal}",
                groups={
                    sample: f"{chosen.population}_{1 + group}"
                    for sample, group in zip(chosen.samples, findings.groups, strict=False)
                },
            )
        total = f"{counts.sum():,}"
        logger.info(
            "Read %s records of %s: %s.", total, chosen.population, describe_counts(records)
        )
        if calls["kept"] < sum(calls.values()):
            logger.info("Their calls: %s.", describe_counts(calls))
        for line in (*remarks, *filter(None, [findings.refusal])):
            logger.info(line)
        return Genome([out])


def extract(
    options: DataOptions,
    population: str | None = None,
    out: Path | None = None,
    records: Sequence[Path] = (),
) -> Genome:
    """One population's genotypes. They may outgrow the memory, so they are kept in a file.

    out: that file; by default a temporary one, which goes when they do.
    records: its files from `split`, if there are any. Then only the side files' options count.
    """
    if out is None:
        folder = tempfile.TemporaryDirectory(prefix="sweepflow-")
        genome = extract(options, population, Path(folder.name) / "genotypes", records)
        weakref.finalize(genome, folder.cleanup)
        return genome
    if options.contig_aliases and not options.side_files:
        logger.warning("--contig-aliases has no effect, since no mask or map is given.")
    with (
        tempfile.TemporaryDirectory(dir=nearest_folder(out.parent), prefix=".unfinished-") as work,
        tempfile.TemporaryFile(dir=work) as scratch,
    ):
        if records:
            own = Records(records)
            return Dataset(options, own.sources, own.region, scratch).extract(own, out)
        files, path = open_readers(options), Path(work) / "records"
        table = SampleTable(files, options.samples, options.population_column)
        chosen = table.population(population)
        dataset = Dataset.of(options, files, scratch)
        split(files, {path: chosen}, options, Shards(), dataset.admit)
        return dataset.extract(Records([path]), out)


def _lengths(files: Sequence[Source], read: list[str], *, only_true: bool) -> dict[str, int]:
    """Of every contig that the files are known to have; 0 where no header gives it."""
    lengths = dict.fromkeys(read, 0)
    for file in files:
        stated = file.lengths if file.lengths_are_true or not only_true else {}
        for name in (*file.lengths, *(() if only_true else file.contigs_passed)):
            lengths[name] = max(lengths.get(name, 0), stated.get(name, 0))
    return lengths


def _calls_by_cause(store: RecordStore, contigs: Sequence[Contig]) -> dict[str, int]:
    calls = store.dropped.copy()
    for contig in contigs:
        haploid_calls = store.contigs[contig.name].by_ploidy[:, kernels.HAPLOID]
        calls[kernels.HAPLOID_CALL] += haploid_calls[~contig.haploid].sum()
        calls[kernels.OTHER_ALLELE] += contig.other_alleles
    calls[kernels.KEPT] -= calls[kernels.HAPLOID_CALL] + calls[kernels.OTHER_ALLELE]
    return dict(zip(kernels.CALL_CAUSES, calls.tolist(), strict=True))


def _notes_on_contigs(store: RecordStore, contigs: Sequence[Contig]) -> list[str]:
    counts = {
        "whose invariant records give accessibility": sum(each.all_sites for each in contigs),
        "that count as unphased, since their phase holds only within blocks (FORMAT/PS)": sum(
            each.phased_in_blocks for each in store.contigs.values()
        ),
    }
    return [f"Contigs {what}: {count:,}." for what, count in counts.items() if count]


def _digest(samples: Sequence[str], ploidy: np.ndarray) -> str:
    return hashlib.sha256("\t".join(samples).encode() + ploidy.tobytes()).hexdigest()[:16]

"""One pass over the files of genotypes, which deals their records out to all populations."""

import contextlib
import math
import zlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from sweepflow.core.errors import InputError
from sweepflow.extraction.options import ReadOptions
from sweepflow.extraction.populations import Population
from sweepflow.extraction.reader import Reader
from sweepflow.extraction.records import Polyploid, pack
from sweepflow.extraction.records_file import RecordsWriter, Source
from sweepflow.formats.regions import Regions
from sweepflow.runtime.archive import create_archive
from sweepflow.runtime.options import Shards
from sweepflow.runtime.progress import Progress

# Each has a file open, and a process may often have no more than 256.
_POPULATIONS_PER_PASS = 200
# Indexed files are read in shards of at least so many bytes, and about so many shards in all.
_LEAST_SHARD, _MOST_SHARDS = 2**23, 64
# Every shard looks up every contig, which is worth while only with so many bytes for each.
_BYTES_PER_CONTIG = 20_000

# Is told of each batch as it is read; see `Dataset.admit`.
Watch = Callable[[str, bool], None]


def source_of(file: Reader, part: Shards) -> Source:
    with file.path.open("rb") as stream:
        digest = f"{file.path.stat().st_size}-{zlib.crc32(stream.read(2**20))}"
    return Source(
        name=file.path.name,
        digest=digest,
        shard=(part.shard, part.shards),
        lengths=dict(file.lengths),
        lengths_are_true=file.lengths_are_true,
        contigs_passed=sorted(file.contigs_passed),
    )


def shards_of(files: Sequence[Reader]) -> list[tuple[Reader, Shards]]:
    """The pieces of reading, which processes can share and a stopped run need not repeat."""
    sizes = [file.path.stat().st_size for file in files]
    contigs = max(len(file.lengths) for file in files)
    least = max(_LEAST_SHARD, sum(sizes) / _MOST_SHARDS, _BYTES_PER_CONTIG * contigs)
    return [
        (file, Shards(shard=shard + 1, shards=count))
        for file, size in zip(files, sizes, strict=True)
        for count in [math.ceil(size / least) if file.is_indexed else 1]
        for shard in range(count)
    ]


def split(
    files: Sequence[Reader],
    outputs: Mapping[Path, Population],
    options: ReadOptions,
    part: Shards,
    watch: Watch = lambda contig, numbered: None,
) -> None:
    """Write each population's file of records. part: the shard to read, of each of the files."""
    items = list(outputs.items())
    for first in range(0, len(items), _POPULATIONS_PER_PASS):
        paths, populations = zip(*items[first : first + _POPULATIONS_PER_PASS], strict=True)
        with contextlib.ExitStack() as stack:
            archives = (create_archive(path, "records", compress=False) for path in paths)
            writers = [RecordsWriter(stack.enter_context(each)) for each in archives]
            faults = _deal(files, populations, writers, options, part, watch)
            if len(faults) == len(items) == 1:
                raise InputError(faults[0])
            sources = [source_of(file, part) for file in files]
            for index, (population, writer) in enumerate(zip(populations, writers, strict=True)):
                writer.finish(
                    population=population.name,
                    samples=population.samples,
                    notes=population.notes,
                    region=options.region,
                    sources=sources,
                    fault=faults.get(index),
                )


def _deal(
    files: Sequence[Reader],
    populations: Sequence[Population],
    writers: Sequence[RecordsWriter],
    options: ReadOptions,
    part: Shards,
    watch: Watch,
) -> dict[int, str]:
    """Returns why some populations, by their index, could not be read."""
    samples = [name for population in populations for name in population.samples]
    sizes, faults = [len(population.samples) for population in populations], dict[int, str]()
    for file, rules in [(file, file.rules(options)) for file in files]:
        regions = Regions(options.region, file.lengths) if options.region else None
        with Progress(f"Reading {file.path.name}", "records") as shown:
            for batch in file.read(samples, regions, part, options):
                for index, packed in enumerate(pack(batch, rules, sizes)):
                    if not isinstance(packed, Polyploid):
                        watch(packed.contig, packed.numbered)
                        writers[index].add(packed)
                        continue
                    faults.setdefault(
                        index,
                        f"{file.path}: sample {populations[index].samples[packed.individual]} is "
                        f"polyploid at {packed.contig}:{packed.position}, and sweepflow models "
                        "only haploids and diploids. Leave the polyploids out with --samples.",
                    )
                if len(faults) == len(populations):
                    return faults
                shown.add(len(batch.starts))
    return faults

"""The options that say which data to read. docs/inputs.md has their rules."""

from collections.abc import Sequence
from pathlib import Path

from sweepflow.core.options import REQUIRED, Options, option


class SampleOptions(Options):
    title = "The data"
    vcf: Sequence[Path] = option(
        REQUIRED,
        "VCF or BCF files of the same samples, such as one per chromosome",
        label="Genotypes",
        formats="vcf,vcf_bgzip,bcf",
    )
    samples: Path | None = option(
        None,
        "a table of samples and their populations; without it, all are one population",
        label="Samples and their populations",
        formats="tabular,csv,tsv,txt",
    )
    population_column: str | None = option(
        None,
        "the heading or number of its column of populations, if that is unclear; or none",
        "NAME|N",
        label="Its column of populations",
        needs="samples",
    )

    def input_files(self) -> list[Path]:
        indexes = [Path(f"{path}.{suffix}") for path in self.vcf for suffix in ("tbi", "csi")]
        return super().input_files() + indexes


class AliasOptions(Options):
    title = "Regions, masks and filters"
    contig_aliases: Path | None = option(
        None,
        "a table with all the names of one contig in a row, if files name them differently",
        label="Other names of the contigs",
        formats="tabular,csv,txt",
    )


class FilterOptions(AliasOptions):
    region: Sequence[str] = option(
        (),
        "read only these contigs or stretches, such as 2:134000001-140000000 (1-based, inclusive)",
        "CHROM[:START-END]",
        label="Regions",
    )
    mask: Sequence[Path] = option(
        (),
        "where genotypes could be called: BED files to keep, or FASTA in which N is inaccessible",
        label="Accessible bases",
        formats="bed,bedgraph,fasta,fasta.gz",
    )
    mask_keep: str | None = option(
        None,
        "the values of a mask's accessible rows, if it does not say: such as good, or 10:100",
        "VALUE,…",
        label="Values of the mask's accessible rows",
        needs="mask",
    )
    exclude: Sequence[Path] = option(
        (), "BED files of stretches to leave out", label="Stretches to leave out", formats="bed"
    )
    ancestral: Sequence[Path] = option(
        (),
        "FASTA files of ancestral bases; without them, INFO/AA where the VCF has it",
        label="Ancestral bases",
        formats="fasta,fasta.gz",
    )
    genetic_map: Sequence[Path] = option(
        (),
        "genetic maps, of cumulative cM or of rates",
        label="Genetic maps",
        formats="tabular,csv,bedgraph,txt",
    )
    map_columns: str | None = option(
        None,
        "headings for a map that does not say, such as contig,start,end,cM/Mb; _ skips a column",
        "NAME,…",
        label="Headings for the maps' columns",
        needs="genetic_map",
    )
    map_contigs: str | None = option(
        None,
        "the contig of each map that has no column of them, in order; by default that in its name",
        "CHROM,…",
        label="The contig of each map",
        needs="genetic_map",
    )
    min_depth: int = option(
        0, "calls with a lower FORMAT/DP count as missing", label="Least depth of a call"
    )
    min_gq: int = option(
        0, "calls with a lower FORMAT/GQ count as missing", label="Least genotype quality"
    )

    @property
    def side_files(self) -> list[Path]:
        return [*self.mask, *self.exclude, *self.ancestral, *self.genetic_map]


class DataOptions(SampleOptions, FilterOptions):
    pass

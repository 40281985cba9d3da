"""The options that say which data to read. docs/inputs.md has their rules."""

from collections.abc import Sequence
from pathlib import Path

from sweepflow.core.errors import InputError
from sweepflow.core.options import Options, declared, option
from sweepflow.formats.plink_names import tables_of


class SampleOptions(Options):
    title = "The data"
    vcf: Sequence[Path] = option(
        (),
        "VCF or BCF files of the same samples, such as one per chromosome",
        label="Genotypes",
        formats="vcf,vcf_bgzip,bcf",
    )
    plink: Sequence[Path] = option(
        (),
        "in place of --vcf, PLINK's .pgen or .bed files, each with its two tables beside it",
        label="Genotypes in PLINK's format",
        formats="pbed",
    )
    samples: Path | None = option(
        None,
        "a table of samples and their populations; without it, all are one population",
        label="Samples and their populations",
        formats="tabular,csv,tsv,txt",
    )
    population_column: str | None = option(
        None,
        "the heading or number of the column of populations in --samples, if unclear; or none",
        "NAME|N",
        label="Its column of populations",
        needs="samples",
    )

    @property
    def needs_genotypes(self) -> bool:
        return True

    def validate(self) -> None:
        super().validate()
        if self.vcf and self.plink:
            raise InputError("--vcf and --plink are both given. Give the genotypes in one format.")
        if self.needs_genotypes and not (self.vcf or self.plink):
            raise InputError("--vcf is missing. Give VCF or BCF files, or PLINK's as --plink.")

    def input_files(self) -> list[Path]:
        indexes = [Path(f"{path}.{suffix}") for path in self.vcf for suffix in ("tbi", "csi")]
        tables = [each for path in self.plink for kind in tables_of(path) for each in kind]
        return super().input_files() + indexes + tables


class AliasOptions(Options):
    title = "Regions, masks and filters"
    contig_aliases: Path | None = option(
        None,
        "a table with all the names of one contig in a row, if files name them differently",
        label="Other names of the contigs",
        formats="tabular,csv,txt",
    )


class ReadOptions(Options):
    title = AliasOptions.title
    region: Sequence[str] = option(
        (),
        "read only these contigs or stretches, such as 2:134000001-140000000 (1-based, inclusive)",
        "CHROM[:START-END]",
        label="Regions",
    )
    min_depth: int = option(
        0, "calls with a lower FORMAT/DP count as missing", label="Least depth of a call"
    )
    min_gq: int = option(
        0, "calls with a lower FORMAT/GQ count as missing", label="Least genotype quality"
    )


class SideOptions(AliasOptions):
    mask: Sequence[Path] = option(
        (),
        "where genotypes could be called: BED files to keep, or FASTA in which N is inaccessible",
        label="Accessible bases",
        formats="bed,bedgraph,fasta,fasta.gz",
    )
    mask_keep: str | None = option(
        None,
        "which rows of a --mask are accessible, by their further column: such as good, or 10:100",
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
        "names for a map's columns, such as contig,start,end,cM/Mb; _ skips a column",
        "NAME,…",
        label="Headings for the maps' columns",
        needs="genetic_map",
    )
    map_contigs: str | None = option(
        None,
        "the contig of each --genetic-map, in order, if neither its columns nor its name say",
        "CHROM,…",
        label="The contig of each map",
        needs="genetic_map",
    )

    @property
    def side_files(self) -> dict[str, list[str]]:
        """The names of those that are given, by their option."""
        given = {at: getattr(self, at) for at in ("mask", "exclude", "ancestral", "genetic_map")}
        return {name: [path.name for path in paths] for name, paths in given.items() if paths}


class SplitOptions(SampleOptions, ReadOptions):
    pass


class DataOptions(SplitOptions, SideOptions):
    pass


class ExtractOptions(DataOptions):
    title = SampleOptions.title
    population: str | None = option(
        None,
        "the population to read, if --samples lists several",
        "NAME",
        label="Population to read",
    )
    records: Sequence[Path] = option(
        (),
        "in place of --vcf, one population's files from split",
        label="Or one population's records, from sweepflow split",
        formats="zip",
    )

    @property
    def needs_genotypes(self) -> bool:
        return not self.records

    def validate(self) -> None:
        super().validate()
        of_split = ["population", *(each.name for each in declared(SplitOptions))]
        for each, value in self.given():
            if self.records and value and each.name in of_split:
                raise InputError(f"{each.flag} cannot apply to --records. Give it to split.")

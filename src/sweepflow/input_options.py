"""The options that say which data to read, shared by `extract` and `run`."""

import argparse
from pathlib import Path


def _threshold(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number of 0 or more, not {text!r}")
    return int(text)


def add_vcf(parser: argparse._ActionsContainer, description: str) -> None:
    parser.add_argument(
        "--vcf",
        type=Path,
        nargs="+",
        action="extend",
        required=True,
        metavar="FILE",
        help=description,
    )


def add_samples(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--samples",
        type=Path,
        metavar="FILE",
        help="a table of samples and their populations (default: all are one population)",
    )
    parser.add_argument(
        "--population-column",
        metavar="NAME|N",
        help="the heading or number of its column of populations, if that is unclear; or none",
    )


def add_contig_aliases(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--contig-aliases",
        type=Path,
        metavar="FILE",
        help="a table with all the names of one contig in a row, if files name them differently",
    )


def add_input_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("input")
    add_vcf(group, "VCF or BCF files of the same samples, such as one per chromosome")
    group.add_argument(
        "--region",
        nargs="+",
        action="extend",
        metavar="CHROM[:START-END]",
        help="read only these contigs or stretches (1-based, inclusive)",
    )
    add_samples(group)
    files = {
        "--mask": "the accessible bases: BED files to keep, or FASTA in which N is inaccessible",
        "--exclude": "BED files of stretches to leave out",
        "--ancestral": "FASTA files of ancestral bases (default: INFO/AA, where the VCF has it)",
        "--genetic-map": "genetic maps, of cumulative cM or of rates",
    }
    for name, description in files.items():
        group.add_argument(
            name, type=Path, nargs="+", action="extend", metavar="FILE", help=description
        )
    unclear = parser.add_argument_group("for side files that do not say what they hold")
    unclear.add_argument(
        "--mask-keep",
        metavar="VALUE,…",
        help="the values of a mask's accessible rows, such as good, or a range such as 10:100",
    )
    unclear.add_argument(
        "--map-columns",
        metavar="NAME,…",
        help="headings for a map's columns, such as contig,start,end,cM/Mb; _ skips one",
    )
    unclear.add_argument(
        "--map-contigs",
        metavar="CHROM,…",
        help="the contig of each map that has no column of them (default: that in its name)",
    )
    add_contig_aliases(unclear)
    for name, field in (("--min-depth", "DP"), ("--min-gq", "GQ")):
        group.add_argument(
            name,
            type=_threshold,
            default=0,
            metavar="N",
            help=f"treat calls with a lower FORMAT/{field} as missing",
        )

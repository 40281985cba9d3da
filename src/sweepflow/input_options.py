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
    files = {
        "--samples": "a table of samples and their populations (default: all are one population)",
        "--mask": "the accessible bases: a BED file to keep, or a FASTA in which N is inaccessible",
        "--exclude": "a BED file of stretches to leave out",
        "--ancestral": "a FASTA of ancestral bases (default: INFO/AA, where the VCF has it)",
        "--genetic-map": "a genetic map in cM, in HapMap, PLINK or three-column form",
    }
    for name, description in files.items():
        group.add_argument(name, type=Path, metavar="FILE", help=description)
    for name, field in (("--min-depth", "DP"), ("--min-gq", "GQ")):
        group.add_argument(
            name,
            type=_threshold,
            default=0,
            metavar="N",
            help=f"treat calls with a lower FORMAT/{field} as missing",
        )

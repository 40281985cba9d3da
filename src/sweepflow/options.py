"""Options that several commands share. Nothing heavy is imported, so --help stays instant."""

import argparse
import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sweepflow.architectures import ARRAYS

DEFAULT_REPLICATES = 4000
# With fewer, the null is too small for any error rate.
LEAST_SCAN_REPLICATES = 67
MOST_REPLICATES = 1_000_000
MOST_WINDOW_SIZES = 10
DEFAULT_FDR = 0.05
DEFAULT_PREVALENCE = 0.01
DEFAULT_MISPOLARISATION = 0.02


def whole_number(lowest: int, highest: int = 2**32 - 1) -> Callable[[str], int]:
    def parse(text: str) -> int:
        digits = text.replace(",", "").replace("_", "")
        if not digits.isdecimal() or not lowest <= int(digits) <= highest:
            raise argparse.ArgumentTypeError(
                f"expected a whole number from {lowest:,} to {highest:,}, not {text!r}"
            )
        return int(digits)

    return parse


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def fraction(text: str) -> float:
    if not 0 < (value := _number(text)) < 1:
        raise argparse.ArgumentTypeError(f"expected a number between 0 and 1, not {text!r}")
    return value


def add_out(parser: argparse.ArgumentParser, description: str) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help=description)


def add_outdir(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--outdir", type=Path, required=True, metavar="DIR", help="the folder for the results"
    )


def add_overwrite(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--overwrite", action="store_true", help="replace the results of an earlier run in --outdir"
    )


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=whole_number(0), default=1, metavar="N", help="random seed (default: 1)"
    )


def add_threads(parser: argparse.ArgumentParser) -> None:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    parser.add_argument(
        "--threads",
        type=whole_number(1),
        default=cores or 1,
        metavar="N",
        help="processes to use, which changes no result (default: the available cores)",
    )


def add_shards(parser: argparse.ArgumentParser, pieces: str) -> None:
    parser.add_argument(
        "--shards",
        type=whole_number(1),
        default=1,
        metavar="N",
        help=f"split the {pieces} into N shards, which changes no result",
    )
    parser.add_argument(
        "--shard", type=whole_number(1), default=1, metavar="I", help="the shard to make, 1 to N"
    )


def add_replicates(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--replicates",
        type=whole_number(1, MOST_REPLICATES),
        default=DEFAULT_REPLICATES,
        metavar="N",
        help=f"simulations per class (default: {DEFAULT_REPLICATES})",
    )


def add_architecture(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--architecture", choices=list(ARRAYS), help=f"the classifier (default: {default})"
    )


def add_design(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--classes",
        type=int,
        choices=[5, 2],
        default=5,
        help="2 trains bandpass or exchangeable on sweep against neutral (default: 5)",
    )
    parser.add_argument(
        "--bands",
        metavar="BANDS",
        help="for bandpass: learned, tuned, thesis, or allele frequencies in percent such as "
        "50-55,65-70 (default: learned)",
    )


def add_scenario(parser: argparse.ArgumentParser, purpose: str, *, required: bool = False) -> None:
    parser.add_argument(
        "--scenario",
        required=required,
        metavar="FILE|NAME",
        help=f"a scenario file, paper-constant or paper-mosquito: {purpose}",
    )


def add_observation(parser: argparse.ArgumentParser, *, written: bool = False) -> None:
    what = "scenario's binary file of masks and missing calls"
    parser.add_argument(
        "--observation",
        type=Path,
        metavar="FILE",
        help=f"where to write the new {what} (default: beside --out)"
        if written
        else f"the {what}, if it is not beside it",
    )


def add_model(parser: argparse.ArgumentParser, purpose: str, *, required: bool = False) -> None:
    parser.add_argument(
        "--model", type=Path, required=required, metavar="FILE", help=f"a trained model: {purpose}"
    )


def add_genes(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--genes", type=Path, metavar="FILE", help="genes for the report, as GFF3, GTF or BED"
    )


def add_window_size(parser: argparse.ArgumentParser, *, several: bool = False) -> None:
    repeats: dict[str, Any] = {"nargs": "+", "action": "extend"} if several else {}
    parser.add_argument(
        "--window-size",
        type=whole_number(10),
        metavar="BP",
        help="the stretch that gets a class; a frame is 11 of them"
        + ". The regions of several sizes are reconciled" * several,
        **repeats,
    )


def add_any_window_size(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--any-window-size",
        action="store_true",
        help="accept a model that was trained on another window size",
    )


def _mistaken_share(text: str) -> float:
    if not 0 <= (value := _number(text)) <= 0.5:
        raise argparse.ArgumentTypeError(f"expected a number from 0 to 0.5, not {text!r}")
    return value


def add_phase(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--phased",
        action="store_true",
        help="use haplotypes, and ancestral alleles if they are known; always so for haploids",
    )
    parser.add_argument(
        "--mispolarisation",
        type=_mistaken_share,
        metavar="X",
        help="the share of ancestral alleles that are wrong, which training mimics "
        f"(default: {DEFAULT_MISPOLARISATION})",
    )


def _years(text: str) -> float:
    if not 0 < (value := _number(text)) < 1000:
        raise argparse.ArgumentTypeError(f"expected years between 0 and 1000, not {text!r}")
    return value


def add_knowledge(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("what you know, which replaces what is fitted or given")
    group.add_argument("--species", metavar="ID", help="take stdpopsim's rates, such as HomSap")
    group.add_argument(
        "--demography",
        metavar="FILE|ID",
        help="a Demes file, a stdpopsim model, or a table of times and sizes, such as those of "
        "SMC++, MSMC2, Stairway Plot and Relate; add :NAME to choose one of its populations",
    )
    group.add_argument(
        "--demography-columns",
        metavar="NAME,…",
        help="headings for that table's columns, such as years,size; _ skips one",
    )
    group.add_argument(
        "--generation-time",
        type=_years,
        metavar="YEARS",
        help="converts a table in years (default: that of --species)",
    )
    for rate in ("mutation", "recombination"):
        group.add_argument(
            f"--{rate}-rate", type=fraction, metavar="X", help="per base and generation"
        )


def add_error_control(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--fdr",
        type=fraction,
        default=DEFAULT_FDR,
        metavar="X",
        help=f"the false discovery rate among regions (default: {DEFAULT_FDR})",
    )
    parser.add_argument(
        "--prevalence",
        type=fraction,
        default=DEFAULT_PREVALENCE,
        metavar="X",
        help="the share of windows expected to hold a sweep; it changes a window's class, but no "
        f"probability or q-value (default: {DEFAULT_PREVALENCE})",
    )

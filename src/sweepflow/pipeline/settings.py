"""The settings of a whole run, and the options that several commands share."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sweepflow import __version__
from sweepflow.calling.options import NO_GENES_FOR_SETS, CallOptions, GeneOptions, GeneSetOptions
from sweepflow.core.errors import InputError
from sweepflow.core.options import REQUIRED, Options, option
from sweepflow.extraction.options import AliasOptions, DataOptions, SampleOptions
from sweepflow.fitting.options import FitOptions
from sweepflow.models.options import TrainingOptions
from sweepflow.models.registry import DEFAULT_ARCHITECTURE, SCANNING
from sweepflow.runtime.options import Threads
from sweepflow.scenario.options import BUILT_IN, NEEDS_DENSITY
from sweepflow.simulation.options import SimulationOptions

# With fewer, no model can be trained, and the null is too small for an error rate.
LEAST_SCAN_REPLICATES = 20
MOST_WINDOW_SIZES = 10
_WINDOW = "the length in bp of the windows that the genome is scanned in"
_WINDOW_DETAILS: dict[str, Any] = {"label": "Window size, in bp", "limits": (10, 2**32 - 1)}


def inputs(help: str, metavar: str) -> Any:
    return option(REQUIRED, help, metavar, positional=True)


def output(help: str, default: Any = REQUIRED) -> Any:
    return option(default, help, written=True)


def output_folder() -> Any:
    return option(REQUIRED, "the folder for the results", "DIR", written=True)


def scenario_option(purpose: str, default: Any = None) -> Any:
    text = f"the settings to simulate with, as a file or as {' or '.join(BUILT_IN)}: {purpose}"
    return option(default, text, "FILE|NAME", label="Scenario", formats="yaml")


def model_option(purpose: str, default: Any = None) -> Any:
    return option(default, f"a trained model: {purpose}", label="Trained model", formats="zip")


class WindowSize(Options):
    window_size: int | None = option(None, _WINDOW, "BP", **_WINDOW_DETAILS)


class AnyWindowSize(Options):
    any_window_size: bool = option(False, "accept a model that was trained on another window size")


class ObservationFile(Options):
    title = "The analysis"
    observation: Path | None = option(
        None,
        "the scenario's binary file of masks and missing calls, if it is not beside it",
        label="Observation file",
        formats="zip",
    )


class GeneAliases(GeneOptions, AliasOptions):
    """For the steps whose only side file with contigs is the annotation."""

    def validate(self) -> None:
        if self.contig_aliases and not self.genes:
            raise InputError("--contig-aliases needs --genes, the file whose contigs it matches.")
        super().validate()


class Populations(Options):
    title = SampleOptions.title
    population: Sequence[str] = option(
        (),
        "the populations to analyse; by default all that are large enough",
        "NAME",
        label="Populations to analyse",
        separator=",",
    )


class Destination(Options):
    title = "The run"
    outdir: Path = output_folder()
    overwrite: bool = option(False, "replace the results of an earlier run in that folder")


class Analysis(
    DataOptions,
    Populations,
    FitOptions,
    SimulationOptions,
    TrainingOptions,
    CallOptions,
    GeneSetOptions,
):
    """What `sweepflow run`, `api.run` and the Nextflow pipeline have in common."""

    title = "The analysis"
    window_size: Sequence[int] = option(
        (),
        f"{_WINDOW}. By default it is chosen from the data. Several sizes give one list of regions",
        "BP",
        **_WINDOW_DETAILS,
    )
    one_model: bool = option(False, "with several window sizes, train only one model for all")
    scenario: str | None = scenario_option("use them instead of fitting your data")
    model: Path | None = model_option("use it instead of training one")

    @property
    def sizes(self) -> list[int]:
        return list(dict.fromkeys(self.window_size))

    @property
    def scans(self) -> bool:
        return True

    def trains(self, scan: int) -> bool:
        """Whether the window size of this number gets a model of its own."""
        return not (self.model or (self.one_model and scan))

    def warnings(self, unused: Mapping[str, Sequence[str]] | None = None) -> list[str]:
        """On options that cannot change anything. unused: more of them, under the cause of that."""
        causes = {
            **(unused or {}),
            "there is one window size and no model": ["one_model"]
            * (len(self.sizes) < 2 and not self.model),
            "no mask, map or annotation is given": ["contig_aliases"]
            * (not (self.side_files or self.genes)),
        }
        changed = {each.name: each.flag for each, value in self.given() if value != each.default}
        return [
            f"{changed.pop(name)} has no effect, since {cause}."
            for cause, names in causes.items()
            for name in names
            if name in changed
        ]

    def validate(self) -> None:
        if self.model and (self.bands or self.classes != 5):
            raise InputError(
                f"{self.model}: it is trained already. Leave out --classes and --bands."
            )
        if self.model and self.max_age is not None:
            raise InputError(f"{self.model}: it has learned its ages already. Leave out --max-age.")
        if self.contrast and (self.architecture or DEFAULT_ARCHITECTURE) not in SCANNING:
            raise InputError(f"--contrast: {NEEDS_DENSITY}")
        if self.gene_sets and not self.genes:
            raise InputError(NO_GENES_FOR_SETS)
        super().validate()
        if self.scans and self.per_class(segments=True) < LEAST_SCAN_REPLICATES:
            raise InputError(
                f"--replicates {self.replicates} is too few to give any error rate. Give at least "
                f"{LEAST_SCAN_REPLICATES}, and thousands for a real analysis."
            )
        if (sizes := len(self.sizes)) > MOST_WINDOW_SIZES:
            raise InputError(f"{sizes} window sizes are too many. Give up to {MOST_WINDOW_SIZES}.")


class RunSettings(Analysis, Destination, Threads):
    title = Destination.title
    resume: bool = option(False, "go on from the finished steps of a run that was stopped there")
    check: bool = option(False, "only check the input and estimate the cost")

    def command_line(self) -> str:
        """With files by their names alone, since reports are passed around."""
        parts = ["sweepflow", "run"]
        for each, value in self.given():
            if each.name == "resume":
                continue
            values = [] if value is True else value if each.several else [value]
            is_file = each.type is Path or "FILE" in each.metavar
            parts += [each.flag, *(Path(at).name or "." if is_file else str(at) for at in values)]
        return shlex.join(parts)


class Sharding(Options):
    title = "Parallel work, which changes no result"
    replicates_per_shard: int = option(
        500, "simulations per class in one task", limits=(10, 2**32 - 1)
    )
    genome_shards: int | None = option(
        None,
        "tasks that share the reading of an indexed file, and a genome's contigs; by "
        "default it follows the data's size",
        limits=(1, 10_000),
    )


class Launch(Destination):
    input: Path | None = option(
        None, "a sample sheet: a row for each data set, with an id and any of the parameters above"
    )
    container: str = option(
        f"localhost/sweepflow:{__version__}",
        "the image, or for Apptainer the full path of its .sif file",
    )
    gpu_container: str = option(
        f"localhost/sweepflow:{__version__}-gpu", "the image for training under the gpu profile"
    )
    toy: bool = option(False, "without a VCF, simulate a tiny one; the test profile sets it")
    help: bool = option(False, "show this help")


class NextflowSettings(Analysis, ObservationFile, Sharding, Launch):
    title = Analysis.title
    train_only: bool = option(False, "stop at the model. With a scenario, no VCF is needed")

    @property
    def needs_genotypes(self) -> bool:
        return False

    @property
    def scans(self) -> bool:
        return not self.train_only

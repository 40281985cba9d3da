"""All that the rest of sweepflow knows about each classifier."""

import importlib
from dataclasses import dataclass
from types import ModuleType

GRADIENT_METHODS, PERMUTATION = ("integrated-gradients", "gradient"), "permutation"
_SNP_ARRAYS = ("offsets", "counts", "coverage", "length")


@dataclass(frozen=True)
class Architecture:
    """description: for the report's methods, and for menus.

    arrays: the features that it reads; see `frame_arrays`.
    methods: those that can explain it, the default first.
    scans: whether it runs along whole stretches, and not frame by frame.
    training_seconds: of CPU, for each simulation; only for an estimate.
    """

    name: str
    description: str
    arrays: tuple[str, ...]
    methods: tuple[str, ...] = GRADIENT_METHODS
    has_bands: bool = False
    scans: bool = False
    training_seconds: float = 0.001

    @property
    def reads_snps(self) -> bool:
        """And not statistics of them. Such a network may have two classes."""
        return "counts" in self.arrays

    @property
    def module(self) -> ModuleType:
        """Imported only when it is needed, since TensorFlow is slow to start."""
        return importlib.import_module(f"{__package__}.architectures.{self.name.replace('-', '_')}")


_ALL = (
    Architecture(
        "density",
        "a convolutional network that runs along whole chromosomes, over summary statistics at "
        "several scales",
        ("statistics", "bins", "spans", "cells"),
        scans=True,
        training_seconds=0.0045,
    ),
    Architecture(
        "multiscale",
        "a convolutional network over summary statistics at several scales",
        ("statistics", "bins", "spans", "recombination"),
    ),
    Architecture("diploshic", "the convolutional network of diploS/HIC", ("normalised",)),
    Architecture("extra-trees", "an Extra-Trees classifier", ("normalised",), (PERMUTATION,)),
    Architecture(
        "bandpass",
        "a convolutional network over the SNPs' allele counts, behind band-pass filters",
        _SNP_ARRAYS,
        has_bands=True,
    ),
    Architecture(
        "exchangeable",
        "a permutation-invariant network over the genotypes (Chan et al. 2018)",
        (*_SNP_ARRAYS, "dosages"),
    ),
)
ARCHITECTURES = {each.name: each for each in _ALL}
DEFAULT_ARCHITECTURE = _ALL[0].name
SCANNING = {each.name for each in _ALL if each.scans}


def needs_only_frames(name: str | None, *, null: bool) -> bool:
    """Whether single frames will do for an architecture's simulations. For a null they never do."""
    return not null and (name or DEFAULT_ARCHITECTURE) not in SCANNING

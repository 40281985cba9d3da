"""Which samples of the VCF files make up a population."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sweepflow.core.errors import InputError
from sweepflow.core.wording import listing
from sweepflow.extraction.reader import Reader
from sweepflow.formats.samples import ONLY_POPULATION, read_samples

logger = logging.getLogger(__name__)

# The check for relatives compares every pair.
MOST_INDIVIDUALS = 10_000
LEAST_SCANNED_CHROMOSOMES = 10


@dataclass(frozen=True)
class Population:
    """samples: sorted by name. notes: on samples that are in only one of the VCF and the table."""

    name: str
    samples: list[str]
    notes: list[str]


class SampleTable:
    """members: for each population that has samples in the VCF, those samples."""

    def __init__(self, files: Sequence[Reader], path: Path | None, column: str | None) -> None:
        self._files, self._path = files, path
        self._in_vcf = {name for file in files for name in file.samples}
        self._listed, self._notes = dict.fromkeys(self._in_vcf, ONLY_POPULATION), []
        if path:
            table = read_samples(path, self._in_vcf, column)
            self._listed, self._notes = table.populations, [table.note]
            logger.info(table.note)
        self.members: dict[str, list[str]] = {}
        for name in sorted(self._in_vcf.intersection(self._listed)):
            self.members.setdefault(self._listed[name], []).append(name)
        if not self.members:
            raise InputError(f"{path}: no sample of the VCF has a population. Fill in that column.")

    def sizes(self) -> str:
        return listing((f"{name} ({len(self.members[name])})" for name in sorted(self.members)), 30)

    def check(self, name: str, option: str = "--population") -> None:
        """Refuse a population that is unknown, too large, or not whole in every file."""
        if name not in self.members:
            if self._path is None:
                raise InputError(f"{option} {name} needs --samples, to say who belongs to it.")
            cause = "no sample in the VCF" if name in self._listed.values() else "no such name"
            raise InputError(
                f"{self._path}: population {name}: there is {cause}. Choose from {self.sizes()}."
            )
        samples = self.members[name]
        if len(samples) > MOST_INDIVIDUALS:
            raise InputError(
                f"{self._path or self._files[0].path}: {len(samples):,} individuals in one "
                f"population are over the limit of {MOST_INDIVIDUALS:,}. List fewer in --samples."
            )
        for file in self._files:
            if absent := sorted(set(samples).difference(file.samples)):
                raise InputError(
                    f"{file.path}: it lacks samples that another VCF has: {listing(absent)}. Give "
                    "files of the same samples, or list only the shared ones in --samples."
                )

    def choose(
        self, requested: Sequence[str] | None, minimum: int = LEAST_SCANNED_CHROMOSOMES // 2
    ) -> list[str]:
        """Those to analyse. Without a request, all that have `minimum` individuals in the VCF."""
        for name in requested or ():
            self.check(name)
        names = list(dict.fromkeys(requested or sorted(self.members)))
        small = [name for name in names if len(self.members[name]) < minimum]
        if small == names:
            sizes = listing(f"{name} has {len(self.members[name])}" for name in small)
            sizes = sizes if self._path else f"the VCF has {len(self._in_vcf)}"
            raise InputError(
                f"{self._path or self._files[0].path}: a scan needs at least {minimum} individuals "
                f"of a population, but {sizes}. Give a larger sample."
            )
        if small:
            fate = "that will be refused" if requested else "left out"
            logger.info(
                "Populations %s, with under %d individuals: %s.", fate, minimum, listing(small)
            )
        names = [name for name in names if requested or name not in small]
        for name in names:
            self.check(name)
        return names

    def choose_against(self, requested: Sequence[str], contrasts: Sequence[str]) -> list[str]:
        """As `choose`. A contrast is itself analysed only on request."""
        for name in contrasts:
            self.check(name, "--contrast")
        names = [name for name in self.choose(requested) if requested or name not in contrasts]
        if (contrasts and {*names, *contrasts} <= {*contrasts[:1]}) or not names:
            raise InputError(
                f"{self._path}: there is no population to set against {listing(contrasts)}. Name "
                f"another with --population, from {self.sizes()}."
            )
        return names

    def population(self, name: str | None) -> Population:
        if name is None:
            if len(self.members) > 1:
                raise InputError(
                    f"{self._path}: it has several populations. Choose one with --population: "
                    f"{self.sizes()}."
                )
            (name,) = self.members
        self.check(name)
        listed = {sample for sample, population in self._listed.items() if population == name}
        notes = list(self._notes)
        for text, samples in (
            (f"Samples listed in {name} that are not in the VCF", listed - self._in_vcf),
            ("Samples of the VCF that are in no population", self._in_vcf - self._listed.keys()),
        ):
            if samples:
                notes.append(f"{text}: {len(samples):,}.")
                logger.info("%s: %s.", text, listing(sorted(samples)))
        return Population(name, self.members[name], notes)

"""The options that say which data to read. docs/inputs.md has their rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sweepflow.errors import InputError

_NEEDED = {"mask_keep": "mask", "map_columns": "genetic_map", "map_contigs": "genetic_map"}


@dataclass(frozen=True)
class DataOptions:
    vcf: Sequence[Path]
    region: Sequence[str] | None = None
    samples: Path | None = None
    population_column: str | None = None
    mask: Sequence[Path] = ()
    mask_keep: str | None = None
    exclude: Sequence[Path] = ()
    ancestral: Sequence[Path] = ()
    genetic_map: Sequence[Path] = ()
    map_columns: str | None = None
    map_contigs: str | None = None
    contig_aliases: Path | None = None
    min_depth: int = 0
    min_gq: int = 0

    def __post_init__(self) -> None:
        for name in ("mask", "exclude", "ancestral", "genetic_map"):
            given = getattr(self, name) or ()
            object.__setattr__(self, name, [given] if isinstance(given, Path) else list(given))
        for name, needed in _NEEDED.items():
            if getattr(self, name) and not getattr(self, needed):
                option, other = (f"--{each.replace('_', '-')}" for each in (name, needed))
                raise InputError(f"{option} needs {other}, the file that it describes.")

    @property
    def side_files(self) -> list[Path]:
        return [*self.mask, *self.exclude, *self.ancestral, *self.genetic_map]

    @property
    def paths(self) -> list[Path]:
        """Every file that may be read."""
        indexes = [Path(f"{path}.{suffix}") for path in self.vcf for suffix in ("tbi", "csi")]
        tables = filter(None, [self.samples, self.contig_aliases])
        return [*self.vcf, *indexes, *tables, *self.side_files]

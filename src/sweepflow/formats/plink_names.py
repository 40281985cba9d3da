"""The files that go with PLINK's genotypes. This imports nothing heavy, since options use it."""

from pathlib import Path


def tables_of(genotypes: Path) -> tuple[list[Path], list[Path]]:
    """Where its variants and its samples may be listed, the likeliest first."""
    variants, samples = [".bim"], [".fam"]
    if genotypes.suffix == ".pgen":
        variants, samples = [".pvar", ".pvar.zst", *variants], [".psam", *samples]
    stem = str(genotypes).removesuffix(genotypes.suffix)
    return [Path(stem + each) for each in variants], [Path(stem + each) for each in samples]

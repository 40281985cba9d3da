"""The `extract` step: one population of VCF or BCF files to packed genotypes."""

import logging
import tempfile
from pathlib import Path
from typing import Any

from sweepflow.extraction.dataset import Dataset
from sweepflow.extraction.options import DataOptions
from sweepflow.formats.output import nearest_folder, protect_inputs

logger = logging.getLogger(__name__)


def extract(*, out: Path, population: str | None = None, **data: Any) -> None:
    """data: the fields of `DataOptions`."""
    options = DataOptions(**data)
    protect_inputs({"--out": out}, options.paths)
    if options.contig_aliases and not options.side_files:
        logger.warning("--contig-aliases has no effect, since no side file names contigs.")
    with tempfile.TemporaryFile(dir=nearest_folder(out.parent)) as scratch:
        Dataset(options, scratch).extract(population, out)

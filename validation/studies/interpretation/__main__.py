"""Train every classifier, test their explanations, and fill in docs/interpretation.md.

A model that is in --results is not trained again. The default folder is new for any new code.
"""

import argparse
import os
from pathlib import Path

from validation.helpers import cache_folder
from validation.studies.interpretation.page import write_page
from validation.studies.interpretation.training import fresh_frames, trained_models
from validation.studies.pages import DOCS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--results", type=Path, default=cache_folder(Path(__file__).parents[1]) / "interpretation"
    )
    parser.add_argument("--docs", type=Path, default=DOCS, help="the folder that has the page")
    parser.add_argument("--replicates", type=int, default=2000, help="per class, to train and test")
    parser.add_argument("--explained", type=int, default=60, help="replicates per class")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    options = parser.parse_args()
    models = trained_models(options.results, options.replicates, options.threads)
    write_page(models, fresh_frames(options.explained, options.threads), options.docs)


if __name__ == "__main__":
    main()

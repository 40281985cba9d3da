"""Train every classifier, test their explanations, and fill in docs/interpretation.md.

A model that is in --results is not trained again: delete them after changing sweepflow.
"""

import argparse
import os
from pathlib import Path

from studies.interpretation.page import write_page
from studies.interpretation.training import fresh_frames, trained_models
from studies.pages import DOCS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=Path, default=Path(__file__).with_name("results"))
    parser.add_argument("--docs", type=Path, default=DOCS, help="the folder that has the page")
    parser.add_argument("--replicates", type=int, default=2000, help="per class, to train and test")
    parser.add_argument("--explained", type=int, default=60, help="replicates per class")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    options = parser.parse_args()
    models = trained_models(options.results, options.replicates, options.threads)
    write_page(models, fresh_frames(options.explained, options.threads), options.docs)


if __name__ == "__main__":
    main()

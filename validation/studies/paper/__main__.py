"""Repeat the experiments of Kern and Schrider (2018), and put the results into docs/paper.md.

An experiment that is in --results is not repeated. The default folder is new for any new code.
"""

import argparse
import json
import os
from pathlib import Path

from sweepflow.runtime.output import write_text
from validation.helpers import cache_folder
from validation.studies.pages import DOCS
from validation.studies.paper.experiments import EXPERIMENTS, Sizes
from validation.studies.paper.page import write_page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--list", action="store_true", help="only name the experiments")
    parser.add_argument("--only", choices=EXPERIMENTS, help="run just this one, and write no page")
    parser.add_argument(
        "--results", type=Path, default=cache_folder(Path(__file__).parents[1]) / "paper"
    )
    parser.add_argument("--docs", type=Path, default=DOCS, help="the folder that has paper.md")
    parser.add_argument("--replicates", type=int, default=2000, help="per class, for training")
    parser.add_argument("--test-replicates", type=int, default=1000)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    options = parser.parse_args()
    if options.list:
        print("\n".join(EXPERIMENTS))
        return
    sizes, results = Sizes(options.replicates, options.test_replicates, options.threads), {}
    for name in [options.only] if options.only else EXPERIMENTS:
        path = options.results / f"{name}.{sizes.training}.{sizes.test}.json"
        if not path.exists():
            print(f"Running {name}", flush=True)
            write_text(path, json.dumps(EXPERIMENTS[name](sizes)))
        results[name] = json.loads(path.read_text())
    if not options.only:
        write_page(results, options.docs)


if __name__ == "__main__":
    main()

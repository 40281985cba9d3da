"""Writing figures again removes those of the earlier run, and nothing else."""

import pytest
from report_inputs import write_results

from sweepflow.errors import InputError
from sweepflow.formats.figures_folder import CONTENTS, new_figures
from sweepflow.formats.results_folder import FIGURES, REPORT, new_results


def write_run(outdir, population, figure, fail=False):
    with new_results(outdir, [REPORT, FIGURES, population], overwrite=True) as (results, _):
        write_results(results / population)
        with new_figures(results / FIGURES) as folder:
            (folder / figure).write_text("")
        if fail:
            raise InputError("late")


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("earlier", ["north", FIGURES])
def test_overwriting_removes_the_earlier_figures_and_nothing_else(tmp_path, earlier):
    out = tmp_path / "out"
    write_run(out, earlier, "old.region_9.svg")
    mine = {"figures/mine.svg", f"{earlier}/new.genome.svg" if earlier != FIGURES else "a", "notes"}
    for name in mine:
        (out / name).write_text("mine")
    with (out / FIGURES / CONTENTS).open("a") as contents:
        contents.write(f"../notes\n{out / 'notes'}\n")
    before = files_in(out)
    with pytest.raises(InputError, match="late"):
        write_run(out, "south", "new.genome.svg", fail=True)
    assert files_in(out) == before

    write_run(out, "south", "new.genome.svg")
    write_run(tmp_path / "fresh", "south", "new.genome.svg")
    assert files_in(out) == files_in(tmp_path / "fresh") | mine


def test_plotting_again_replaces_only_its_own_files(tmp_path):
    (tmp_path / "mine.svg").write_text("")
    for name in ("first.svg", "second.svg"):
        with new_figures(tmp_path) as folder:
            (folder / name).write_text("")
    assert files_in(tmp_path) == {"mine.svg", "second.svg", CONTENTS}

import json
import zipfile

import numpy as np
import pytest

from sweepflow.core.errors import InputError
from sweepflow.features.definition import Definition
from sweepflow.features.rows import Features
from sweepflow.features.store import read_features, write_features
from sweepflow.formats.table import write_table
from sweepflow.results.folder import folder_name
from sweepflow.runtime.archive import create_archive, open_archive
from sweepflow.simulation.batches import Simulated


def test_features_return_whole_with_their_ragged_arrays(tmp_path):
    ragged = np.fromiter([np.arange(3), np.arange(0), np.arange(5)], dtype=object)
    arrays = {"plain": np.eye(3, dtype=np.float32), "ragged": ragged}
    columns = {"label": np.array(["a", "b", ""]), "stream": np.full(3, "s"), "index": np.arange(3)}
    given = Features(Definition(20, 100), arrays, columns, (Simulated(purpose="training", seed=4),))
    write_features(tmp_path / "file", given)
    found = read_features(tmp_path / "file")
    assert (found.definition, found.origins) == (given.definition, given.origins)
    assert found.columns["label"].tolist() == ["a", "b", ""]
    assert np.array_equal(found.arrays["plain"], np.eye(3))
    assert [row.tolist() for row in found.arrays["ragged"]] == [[0, 1, 2], [], [0, 1, 2, 3, 4]]


def test_a_failure_while_writing_leaves_nothing(tmp_path):
    with pytest.raises(RuntimeError), create_archive(tmp_path / "file", "model") as archive:
        archive.add({"weights": np.zeros(3)})
        raise RuntimeError
    assert list(tmp_path.iterdir()) == []


def write_by_hand(path, version, array):
    header = {"kind": "model", "format_version": version, "written_by": "9", "metadata": {}}
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("sweepflow.json", json.dumps(header))
        with file.open("weights.npy", "w") as member:
            np.save(member, array, allow_pickle=True)


@pytest.mark.parametrize(
    ("version", "array", "kind", "message"),
    [
        (1, np.array([{"a": 1}]), "model", "damaged"),
        (99, np.zeros(1), "model", "Upgrade sweepflow"),
        (1, np.zeros(1), "features", "this is a model file"),
    ],
)
def test_pickles_later_formats_and_other_kinds_are_refused(tmp_path, version, array, kind, message):
    write_by_hand(tmp_path / "file", version, array)
    with pytest.raises(InputError, match=message), open_archive(tmp_path / "file", kind) as archive:
        archive.arrays()


def test_a_file_that_is_cut_short_is_refused(tmp_path):
    write_by_hand(tmp_path / "file", 1, np.zeros(100))
    (tmp_path / "file").write_bytes((tmp_path / "file").read_bytes()[:-200])
    with pytest.raises(InputError, match="cut short"), open_archive(tmp_path / "file", "model"):
        pass


def test_names_in_tables_stay_text(tmp_path):
    write_table(tmp_path / "t", {"chrom": ["=1+1", "2L"], "value": [np.nan, -0.5]})
    assert (tmp_path / "t").read_text() == "chrom\tvalue\n'=1+1\tNA\n2L\t-0.5\n"


def test_a_population_cannot_name_a_folder_outside_the_results():
    assert [folder_name(name) for name in ("CEU", "../x", "..")] == ["CEU", "%2E%2E%2Fx", "%2E%2E"]

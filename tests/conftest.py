import os
from pathlib import Path

import pytest
from hypothesis import settings

# As in a command, before NumPy is loaded. The tests' own processes take the cores.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def rough_fit(monkeypatch):
    """Two rounds of the nine, for a test that needs a fit but does not judge it."""
    monkeypatch.setattr("sweepflow.fitting.matching._ROUNDS", 2)


@pytest.fixture(scope="session")
def shared():
    """The public data and reference values, which are no part of the project."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the folder of public data and reference values is absent")
    return folder

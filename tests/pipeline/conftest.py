import shutil

import pandas as pd
import pytest

import mwe_components as mwe


@pytest.fixture(scope="session")
def fitted(red_tape, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fitted")
    targets = ["red tape", "{tie} … with"]
    mwe.trace(pd.DataFrame(red_tape), targets=targets, usages=2, jobs=1).save(folder)
    return folder


@pytest.fixture
def results(fitted, tmp_path):
    """A copy of the results that a test may change."""
    return shutil.copytree(fitted, tmp_path / "results")

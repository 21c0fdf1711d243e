import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of public data sets."""
    if not (folder := os.environ.get("HIRING_AUDIT_DATA")):
        pytest.skip("HIRING_AUDIT_DATA does not name the folder of real data sets")
    return Path(folder).resolve()

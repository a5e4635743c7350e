import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["NO_GCE_CHECK"] = "true"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    if "EVENHAND_DATA" not in os.environ:
        pytest.skip("EVENHAND_DATA is unset: it names the folder of real labelled comments")
    return Path(os.environ["EVENHAND_DATA"]).resolve()

import pytest


@pytest.fixture(autouse=True)
def _real_runners(runners):
    """Every test of the gate has them."""

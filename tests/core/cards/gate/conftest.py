from importlib.metadata import version

import pytest


@pytest.fixture(autouse=True)
def real_runners(runners, _lean_python):
    """Pytest's heading, which only -q leaves out, asks which version of pluggy is installed."""
    about = next(_lean_python.parent.glob("lib/*/site-packages")) / f"pluggy-{version('pluggy')}.dist-info"
    about.mkdir(exist_ok=True)
    (about / "METADATA").write_text(f"Metadata-Version: 2.1\nName: pluggy\nVersion: {version('pluggy')}\n")

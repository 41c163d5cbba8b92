import pytest
from textual._compositor import Compositor


@pytest.fixture(autouse=True)
def _painted_only_when_looked_at(monkeypatch):
    """With no terminal, Textual still paints every frame. The driver and the snapshots paint their own."""
    paint = Compositor.render_update

    def render_update(self, full=False, **options):
        return paint(self, full, **options) if full else self._dirty_regions.clear()

    monkeypatch.setattr(Compositor, "render_update", render_update)

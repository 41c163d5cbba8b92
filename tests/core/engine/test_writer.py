import pytest

from gatework.core import GateworkError
from gatework.core.engine import writer as module
from gatework.core.engine.writer import Change, Writer

A, B = ".sdlc/a.md", ".sdlc/b.md"


def test_files_are_added_changed_and_deleted(project):
    writer = Writer(project)
    writer.write("one", [Change(path=A, before=None, after="a"), Change(path=B, before=None, after="b")])
    writer.write("two", [Change(path=A, before="a", after="ä\r\n"), Change(path=B, before="b", after=None)])

    assert [(path.name, path.read_bytes()) for path in (project / ".sdlc").iterdir()] == [
        ("a.md", "ä\r\n".encode())
    ]
    assert (writer.was_written("one"), writer.was_written("two")) == (False, True)


def test_a_file_that_matches_neither_hash_stops_the_write_until_it_is_moved(project, monkeypatch):
    writer = Writer(project)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(module, "replace", lambda path, text: 1 / 0)
        writer.write("one", [Change(path=A, before=None, after="ours")])
    (project / ".sdlc").mkdir()
    (project / A).write_text("theirs")

    with pytest.raises(GateworkError, match=r"a\.md changed in the middle of a write"):
        writer.finish()
    assert (project / A).read_text() == "theirs"

    (project / A).unlink()
    writer.finish()
    assert (project / A).read_text() == "ours"


@pytest.mark.parametrize("path", [".sdlc/../setup.py", ".sdlc/link/a.md", "README.md"])
def test_nothing_is_written_outside_the_set(project, tmp_path, path):
    (project / ".sdlc").mkdir()
    (project / ".sdlc/link").symlink_to(tmp_path)

    with pytest.raises(GateworkError, match="leads outside"):
        Writer(project).write(
            "one", [Change(path=A, before=None, after="a"), Change(path=path, before=None, after="b")]
        )
    assert not (project / A).exists()

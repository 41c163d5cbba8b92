import pytest

from gatework.core import GateworkError
from tests.support.living import edit
from tests.support.runs import spec_of

from .sources import KIRO, SHEET, adds_nothing, faults, imported, read, said, saved, texts


def sheet(folder, text, **columns):
    return read(folder, text, "list.csv", **columns)


def with_delimiter(delimiter):
    return SHEET.replace(",", delimiter).replace(f"books{delimiter}", "books,")


def test_cells_become_fields(tmp_path):
    first, second = sheet(tmp_path, SHEET).entries
    assert first.label == "R-1"
    assert first.text == "The desk shall lend books, discs and maps"
    assert first.priority == "must"
    assert [one.steps for one in first.scenarios] == [
        ["Given a free copy", "When a member asks", "Then it is lent"]
    ]
    assert (second.prefix, second.priority, second.lines) == ("NFR", "could", "5")


@pytest.mark.parametrize(
    "text",
    [
        with_delimiter(";"),
        with_delimiter("\t"),
        "sep=;\n" + with_delimiter(";"),
        "\ufeff" + SHEET.replace("\n", "\r\n"),
        "Requirements,,,,\nDraft 3,May,,,\n,,,,\n" + SHEET,
        "Requirements\n\n" + with_delimiter(";"),
        SHEET.replace("\nR-2", "\n,,,,\n\nR-2") + ",,,,\n",
        SHEET + SHEET.partition("\n")[0],
    ],
    ids=range(8),
)
def test_it_reads_the_same_however_it_was_saved(tmp_path, text):
    assert [one.digest for one in sheet(tmp_path, text).entries] == [
        one.digest for one in sheet(tmp_path, SHEET).entries
    ]


def test_a_single_column_keeps_its_commas(tmp_path):
    assert texts(sheet(tmp_path, 'Requirement\n"It shall lend books, discs"\n')) == {
        "": "It shall lend books, discs"
    }


def test_what_no_field_holds_is_listed(tmp_path):
    text = "ID,Text,Owner,Status\n1,It shall lend,Jo,Done\n2,,Jo,\n3,It shall fly,Jo,Rejected\n"
    reading = sheet(tmp_path, text)
    assert list(texts(reading)) == ["1"]
    assert [one.why for one in reading.skipped[:2]] == ["it has no text", "its status is rejected"]
    assert [one.what for one in reading.skipped[2:]] == ["the column “Owner”", "the column “Status”"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "ID,Requirement,Description\n1,a b,c d\n",
            "It may be “Requirement”, “Description”; say so with --column text=",
        ),
        ("Foo,Bar\na,b\n", "It may be “Foo”, “Bar”"),
        ("ID,Text\n", "has no requirement"),
        ("1,It shall lend\n2,It shall log\n", "has no header"),
        ("ID,Text\n1,It shall lend books, discs\n", ":2: this row has more cells"),
        ('ID,Text\n1,"It shall lend\n2,It shall log\n', ":2: this row cannot be read"),
    ],
    ids=range(6),
)
def test_what_is_refused(tmp_path, text, message):
    with pytest.raises(GateworkError) as refusal:
        sheet(tmp_path, text)
    assert message in str(refusal.value)


def test_a_chosen_column_is_remembered(project, tmp_path):
    path = saved(tmp_path, "list.csv", "Requirement,Description\nLending,It shall lend\n")
    imported(project, path, text="description")
    assert said(project) == {"FR-001": "It shall lend"}
    assert adds_nothing(project, path)


def test_an_export_goes_into_another_project_and_back_into_its_own(project, tmp_path, cli):
    imported(project, saved(tmp_path, "fines.md", KIRO))
    imported(project, saved(tmp_path, "sums.csv", "ID,Text\nS-1,'=SUM(A1) shall be shown;'=B2 too\n"))
    export = tmp_path / "export.csv"
    assert cli("export", "--format", "csv", "--out", export)[0] == 0
    assert adds_nothing(project, export)

    (other := tmp_path / "other").mkdir()
    imported(other, export)
    assert said(other) == said(project)
    assert said(other)["FR-005"] == "=SUM(A1) shall be shown;=B2 too"
    assert "When a payment fails\nThen the system SHALL" in spec_of(other).by_id["FR-004"].body
    assert adds_nothing(other, export)

    export.write_bytes(export.read_bytes().replace(b"on every slip", b"on each slip"))
    assert imported(project, export) == {"FR-003": "changed"}
    assert not faults(project)
    edit(project, "FR-001", "20 cents", "30 cents")
    assert imported(project, export) == {}

from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from gatework.core.living.export.drawing.lettering import width_of, wrapped
from gatework.core.living.export.drawing.picture import MOST_BOXES, picture_of
from gatework.core.living.export.drawing.sketch import Arrow, sketch_of

ALIASES = st.sampled_from(["user", "mail", *(f"part{number}" for number in range(7))])


def diagram(*lines, parts=7):
    inside = (f'Component(part{number}, "Part", "Go", "{"Works. " * number}")' for number in range(parts))
    outside = 'Person(user, "User")', 'System_Ext(mail, "Mail")'
    return "\n".join(["C4Component", *outside, 'Container_Boundary(app, "App") {', *inside, "}", *lines])


def overlap(one, other):
    is_level = one.top < other.top + other.height and other.top < one.top + one.height
    return is_level and abs(one.x - other.x) < (one.width + other.width) / 2


@settings(max_examples=40, deadline=None)
@given(
    st.lists(
        st.tuples(ALIASES, ALIASES, st.sampled_from(["", "asks", "hands its work over to"])), max_size=20
    )
)
def test_any_graph_is_drawn_whole_with_nothing_on_top_of_anything(relations):
    picture = picture_of(sketch_of(diagram(*(f'Rel({a}, {b}, "{label}")' for a, b, label in relations))))
    drawn = [arrow[:3] for trunk in picture.trunks for arrow in trunk.arrows]
    assert sorted(drawn) == sorted({one for one in relations if one[0] != one[1]})
    shapes = [*(shape for _, shape in picture.boxes), *(trunk.label for trunk in picture.trunks)]
    assert not any(overlap(*pair) for pair in combinations(shapes, 2))
    assert all(
        picture.left <= one.x - one.width / 2 <= picture.left + picture.width - one.width for one in shapes
    )
    assert all(overlap(picture.boundaries[0], shape) == bool(box.boundary) for box, shape in picture.boxes)


def test_the_users_of_an_interface_share_its_label():
    lines = [f'Rel(part{number}, mail, "Sends", "IF-001")' for number in range(3)]
    (trunk,) = picture_of(sketch_of(diagram(*lines))).trunks
    assert ([line.text for line in trunk.label.lines], len(trunk.paths)) == (["Sends", "IF-001"], 3)


def test_hand_written_lines_are_drawn_or_owned_up_to():
    lines = ['Rel_Back(user, mail, "Writes to")', 'Rel(user, nobody, "Asks")', "%% a remark", "}", "nonsense"]
    sketch = sketch_of(diagram('ContainerDb(store, "Store", "SQLite", $tags="old")', *lines))
    assert sketch.arrows == [Arrow("mail", "user", "Writes to", "")]
    assert (sketch.boxes["store"].technology, sketch.boxes["store"].description) == ("SQLite", "")
    assert sketch.undrawn == ["nonsense", 'Rel(user, nobody, "Asks")']


def test_what_is_not_c4_or_is_too_large_is_not_drawn():
    assert sketch_of("") is sketch_of("flowchart LR\n  a --> b") is None
    assert picture_of(sketch_of(diagram(parts=MOST_BOXES))) is None


def test_text_with_no_spaces_is_wrapped_too():
    for text in ("ポモドーロのタイマー" * 4, "W" * 40, "a_long_name_" * 5):
        lines = wrapped(text, 12, 176, 9)
        assert "".join(lines) == text
        assert max(width_of(line, 12) for line in lines) <= 176

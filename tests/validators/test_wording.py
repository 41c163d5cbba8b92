import pytest

from gatework.core.linting import lint
from gatework.validators.ambiguity import vague_words
from gatework.validators.likeness import lookalikes


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        (
            "It shall be easy, easier and the easiest to use, and do it easily.",
            ["easy", "easier", "easiest", "easily"],
        ),
        ("It shall be optimised, minimizing what it simplifies.", ["optimised", "minimizing", "simplifies"]),
        ("It shall log the relevant events where practicable.", ["where practicable", "relevant"]),
        ("It shall answer as soon as possible.", ["as soon as possible"]),
        ("It shall take formats including but not limited to CSV, XML, etc.", ["but not limited to", "etc"]),
        ("It shall give the best view, and be better than the old one.", ["best", "better"]),
        ("It shall read PDF, DOCX, ... in about 2 s; ASAP", ["about", "...", "asap"]),
        ("It shall be faster than the old one.", ["faster"]),
        ("It shall read /etc/hosts when the user minimizes the window.", []),
        ("The limit is TBD.", ["tbd"]),
        ("It shall be user-friendly for 3 kinds of user.", ["user-friendly"]),
        ("It shall quickly list 20 loans.", ["quickly"]),
        ("It shall start in 2 s and search quickly.", ["quickly"]),
        ("It shall be intuitive, and fast: under 200 ms.", ["intuitive"]),
        ("It shall wait approximately 5 seconds.", ["approximately"]),
        ("It shall wait approximately 5 s ± 1 s.", []),
        ("It shall respond quickly, within 2 seconds.", []),
        ("It shall be reliable (99.9% of days without a fault).", []),
        ("It shall be 20% faster than version 1.", []),
        ("It shall clear the list as soon as a smart card is read, and show how many are left.", []),
        ("It shall keep the largest bid, and at least 3 of the most recent.", []),
        ('It shall show "Some items are missing" and run `fast-import`.', []),
        ("It shall keep records as required by ISO 9001.", []),
        ("It shall list the totals, largest first, and put the cheapest offer last.", []),
        ("Largest total first", []),
        ("It shall sort them from largest to smallest.", []),
        ("It shall take the fastest route the first time.", ["fastest"]),
        ("It shall show the best results first.", ["best"]),
        ("It shall read such a log like any other, and refuse any other option.", []),
        ("It shall read CSV, XML and any other format.", ["and any other"]),
    ],
)
def test_vague_words(sentence, words):
    assert [found.words for found in vague_words(sentence)] == words


@pytest.mark.parametrize(
    "sentence",
    [
        "Das System muss robust und modern sein.",
        "Le système doit être simple, flexible et stable.",
        "El sistema debe ser flexible, simple, etc.",
        "システムは simple で robust でなければならない。",
    ],
)
def test_text_that_is_not_english_is_left_alone(sentence):
    assert (bool(vague_words(sentence)), lint(sentence, "list.txt")) == (True, [])


@pytest.mark.parametrize(
    ("other", "is_alike"),
    [
        ("When a loan ends, the desk must display the overdue fines to the member.", True),
        ("The desk shall show the member the overdue fine when a loan ends.", True),
        ("When a loan ends, the desk shall promptly show the overdue fine to the member.", True),
        ("When a loan ends, the desk shall not show the overdue fine to the member.", False),
        ("When a loan starts, the desk shall show the overdue fine to the member.", False),
        ("When a loan ends, the desk shall show the 2 overdue fines to the member.", False),
    ],
)
def test_lookalikes(other, is_alike):
    first = "When a loan ends, the desk shall show the overdue fine to the member."
    expected = [("b", "a")] if is_alike else []
    assert list(lookalikes({"a": first, "b": other})) == expected
    assert list(lookalikes({"a": other, "b": first})) == expected

import pytest

from gatework.agents.contracts.common import one_each


@pytest.mark.parametrize(
    ("given", "wanted", "advice"),
    [(["DoD-5"], [], "leave it empty"), (["DoD-1", "DoD-6"], ["DoD-1"], "give only DoD-1")],
)
def test_a_reply_with_a_stray_id_is_told_what_belongs_there(given, wanted, advice):
    (problem,) = one_each(given, wanted, "named")
    assert f"'{given[-1]}'" in problem and problem.endswith(advice)

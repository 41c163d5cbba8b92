import json

from gatework.core.cards.gate.reports import from_lines


def test_a_long_line_in_a_failure_does_not_hide_the_cause_below_it(project):
    message = f"launch failed\n\n<launching> browser {'--flag ' * 300}\n[err] cannot open its settings\n{'more ' * 900}"
    line = {"file": str(project / "a.test.js"), "trail": ["opens"], "status": "failed", "message": message}

    (result,) = from_lines(json.dumps(line).encode(), project)

    assert result.message.startswith("launch failed <launching> browser --flag")
    assert "[err] cannot open its settings" in result.message
    assert len(result.message) <= 500

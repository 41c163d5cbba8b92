"""A set with markup wherever someone can write words."""

from tests.support.living import edit
from tests.support.repos import write

SCRIPT = "<script>document.title='ran'</script><img src=x onerror=document.title='ran'>"
BODY = f"""
## {SCRIPT}

{SCRIPT} <iframe src="frame.html"></iframe> <style>@import "sheet.css";</style>

[a](javascript:alert(1)) [b](JaVaScRiPt&colon;alert(1)) <javascript:alert(1)> [c](data:text/html,x) [d][e]
![picture](picture.png) [![inner](inner.png)](https://example.invalid/"onclick="x) `</code>{SCRIPT}`

[e]: javascript:alert(1)

| left | right |
|:--|--:|
| {SCRIPT} | `a\\|b` |

```"><script>alert(1)</script>
</pre>{SCRIPT}
```

```mermaid
flowchart LR
  a["<img src=flow.png>"]
```

{"*" * 400}deep{"*" * 400}

![{"*" * 900}deep{"*" * 900}](x)

````
A fence that is never closed
"""


def make_hostile(project):
    edit(project, "FR-001", "title: ", f"title: Lend {SCRIPT} ")
    edit(project, "FR-002", "## Fit Criterion", f"{BODY}\n## Fit Criterion")
    edit(project, "FR-003", "tests: []", f'tests: ["{SCRIPT}.py::test"]')
    element = f'  Person(actor_x, "</text></svg>{SCRIPT}", "{SCRIPT}", $link="javascript:alert(1)")\n'
    edit(project, "DIA-001", "  System(", f'{element}  Rel(actor_x, sys, "{SCRIPT}")\n  {SCRIPT}\n  System(')
    card = f'{{id: \'"><img src=x>\', title: "{SCRIPT}", files_owned: ["{SCRIPT}"]}}'
    write(project, {".sdlc/gatework/cards/C1.yaml": card, ".sdlc/qa/<img src=x>.md": "No front matter."})

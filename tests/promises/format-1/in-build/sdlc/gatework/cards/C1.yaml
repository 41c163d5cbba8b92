format: 1
id: C1
title: double
size: S
risk: low
objective: Add double.
files_owned:
  - /double.py
acceptance:
  - python -m pytest -q
dod:
  - id: DoD-1
    text: It can double
    traces:
      - FR-001/AC-1
rests_on:
  FR-001: edbbe1fe4c81271f

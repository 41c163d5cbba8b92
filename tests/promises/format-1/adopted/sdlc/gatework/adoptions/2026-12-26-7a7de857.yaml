format: 1
date: '2026-12-26'
trial:
  recipe:
    setup: python3 -m venv .venv && .venv/bin/pip install -q pytest
    tests: python3 -m pytest -q
  sandbox: bubblewrap
  passed: 1
read_whole:
  - double.py
  - tests/test_double.py

format: 1
card:
  id: C1
  title: double
  objective: Add double.
  files_owned:
    - /double.py
  pinned_tests:
    - tests/test_double.py
  acceptance:
    - python -m pytest -q
  dod:
    - id: DoD-1
      text: It can double
      traces:
        - FR-001/AC-1
      tests:
        - tests/test_double.py::test_double
  rests_on:
    FR-001: edbbe1fe4c81271f
date: '2026-12-26'
sandbox: bubblewrap
base: 8949890da0193cdaeff9ee16114af2d8da45e3c9
pinned: f89e8adaa8b0524ed2baddac5aadab94c4a9c2ab
head: 8674243de8a33a87e53020997dd034ded22d7fd4
order: 1
dod:
  - line: DoD-1
    text: It can double
    met: true
    evidence: tests/test_double.py::test_double failed at the pinned commit, and now passes
gate:
  - name: pinned-tests
    status: pass
    evidence: 1 file byte-identical
  - name: harness
    status: pass
    evidence: nothing that decides how tests run was changed
  - name: ownership
    status: pass
    evidence: 1 changed file, all owned
  - name: diff
    status: pass
    evidence: no conflict marker, outward link or stray output
  - name: secrets
    status: pass
    evidence: none in 1 changed file
  - name: gaming
    status: pass
    evidence: no sign of it
  - name: acceptance
    status: pass
    evidence: '`python -m pytest -q` exited 0; 1 test reported'
  - name: other-tests
    status: pass
    evidence: 0 tests outside the card passed before, and none of them is lost
  - name: runner
    status: pass
    evidence: no test that must fail was seen to pass
merged_tree:
  - name: acceptance
    status: pass
    evidence: '`python -m pytest -q` exited 0; 1 test reported'
  - name: dod
    status: pass
    evidence: all 1 lines that can be run hold
  - name: other-tests
    status: pass
    evidence: '0 tests outside the card passed before, and none of them is lost

      at the pinned commit, `python -m pytest -q` exited 5, so not every test was seen'
review:
  by: qa on host; reviewer on host
  lines:
    - id: DoD-1
      result: met
      evidence: Read it.
tests:
  tests/test_double.py: cb494c4ee0b289d2
code:
  double.py: 3db383bdc588ca79

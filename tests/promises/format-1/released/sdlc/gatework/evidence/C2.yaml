format: 1
card:
  id: C2
  title: Documentation and release notes
  objective: 'Document this release for its users.

    It delivers:

    - FR-001: The system shall double a number.'
  kind: docs
  files_owned:
    - /README.md
    - /CHANGELOG.md
  dod:
    - id: DoD-1
      text: The README says what the product does, and how to install, run and test it
      inspect: README.md
    - id: DoD-2
      text: The release notes say what was delivered and what was left out, and nothing that the code does not do
      inspect: CHANGELOG.md
    - id: DoD-3
      text: Their links resolve
      links:
        - README.md
        - CHANGELOG.md
date: '2026-12-26'
sandbox: bubblewrap
base: 019fbb624c47d982bf18c8fdd98c53a506aa4236
pinned: 019fbb624c47d982bf18c8fdd98c53a506aa4236
head: efd30f838bbf236ad9ae8fedf7bc35865fd86a51
order: 2
dod:
  - line: DoD-1
    text: The README says what the product does, and how to install, run and test it
    met: true
    evidence: 'inspected by the reviewer: Read it.'
  - line: DoD-2
    text: The release notes say what was delivered and what was left out, and nothing that the code does not do
    met: true
    evidence: 'inspected by the reviewer: Read it.'
  - line: DoD-3
    text: Their links resolve
    met: true
    evidence: the links in README.md, CHANGELOG.md resolve
gate:
  - name: pinned-tests
    status: pass
    evidence: 0 files byte-identical
  - name: harness
    status: pass
    evidence: nothing that decides how tests run was changed
  - name: ownership
    status: pass
    evidence: 2 changed files, all owned
  - name: diff
    status: pass
    evidence: no conflict marker, outward link or stray output
  - name: secrets
    status: pass
    evidence: none in 2 changed files
  - name: gaming
    status: pass
    evidence: no sign of it
  - name: acceptance
    status: pass
    evidence: the card has no acceptance command
  - name: other-tests
    status: pass
    evidence: no test was run for this change; merging runs those of every card
merged_tree:
  - name: acceptance
    status: pass
    evidence: '`python -m pytest -q` exited 0; 1 test reported'
  - name: dod
    status: pass
    evidence: all 2 lines that can be run hold
  - name: other-tests
    status: pass
    evidence: 0 tests outside the card passed before, and none of them is lost
review:
  by: qa on host; reviewer on host
  lines:
    - id: DoD-1
      result: met
      evidence: Read it.
    - id: DoD-2
      result: met
      evidence: Read it.
    - id: DoD-3
      result: met
      evidence: Read it.
code:
  CHANGELOG.md: ecb142b0fd2046ac
  README.md: ecb142b0fd2046ac

format: 1
id: C2
title: Documentation and release notes
size: S
risk: low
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

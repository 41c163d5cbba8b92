format: 1
run: 2026-12-26T09-57-05-415Z-sums
at: '2026-12-26T09:57:54.691Z'
signed_as: approved
by: Test
readiness:
  state: 5eb7331407376a82
  cards:
    - C1
    - C2
  lines:
    - section: PR Checklist
      text: TS-001 — Double a number (`e2e`, manual).
      standing: unverified
      evidence: no card traces to TS-001
    - section: PR Checklist
      text: 'The docs are updated for whichever of these it touches: FR-001.'
      standing: inspected
      evidence: C2
    - section: Functional Acceptance Gates
      text: FR-001 — Double a number (must)
      standing: proved
      evidence: C1 DoD-1
    - section: Test Coverage
      text: FR-001 — covered by TS-001 (e2e, manual)
      standing: proved
      evidence: C1 DoD-1
    - section: Documentation Requirements
      text: 'Each must requirement is documented for its users: FR-001.'
      standing: inspected
      evidence: C2
    - section: Documentation Requirements
      text: Each artifact that was built has its `status` and `traces_to.code` updated.
      standing: proved
      evidence: written with the evidence of 2 cards
  checks:
    - name: coverage
      status: pass
      evidence: '2 cards built; 1 of 1 must criteria covered

        inspected once, and not run again: 2 lines'
    - name: spec
      status: pass
      evidence: what the cards rest on has not changed
    - name: pinned-tests
      status: pass
      evidence: 1 file as pinned
    - name: acceptance
      status: pass
      evidence: '`python -m pytest -q` exited 0; 1 test reported'
    - name: dod
      status: pass
      evidence: all 2 lines that can be run hold
  security:
    by: host
    code: f5a64041416d2191
    asked:
      - id: entry-points
        text: 'Every other way in: arguments, files, the environment, the network.'
    checked:
      - id: entry-points
        result: met
        evidence: Read.
    findings: []
  blockers: []
  caveats:
    - 'DEC-001 is undecided: Who will use it?'
    - 'DEC-002 is undecided: What must it do? Give one sentence for each thing.'
    - 'DEC-003 is undecided: How will you know that it works?'
    - 'DEC-004 is undecided: How fast, large, safe or available must it be? Give figures if you have them.'
    - 'DEC-005 is undecided: Is anything already fixed, such as a language, platform, law or deadline?'
    - 'DEC-006 is undecided: What will it not do?'
    - 'DEC-007 is undecided: Which language will it be written in?'
    - 'DEC-008 is undecided: Where does the data live?'
    - 'DEC-009 is undecided: Where does it run?'
    - 'DEC-010 is undecided: Which outside systems does it call? Separate their names with commas.'
    - 'DEC-011 is undecided: Which test runner will you use?'
    - 'DEC-012 is undecided: What can CI enforce?'
    - 'DEC-013 is undecided: What must the tests cover before a release?'

format: 1
stage: qa
product: Sums
areas:
  - area: test_tooling
    known: ''
  - area: ci_enforcement
    known: ''
  - area: coverage_targets
    known: ''
  - area: declined_coverage
    known: ''

format: 1
stage: design
product: Sums
areas:
  - area: runtime_and_stack
    known: ''
  - area: persistence
    known: ''
  - area: deployment_target
    known: ''
  - area: integration_points
    known: ''
  - area: operational_constraints
    known: ''
  - area: team_constraints
    known: ''

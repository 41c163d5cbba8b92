format: 1
stage: requirements
product: Sums
areas:
  - area: problem_domain
    known: The system shall double a number.
  - area: stakeholders_and_users
    known: ''
  - area: core_functionality
    known: ''
  - area: success_criteria
    known: ''
  - area: non_functional_concerns
    known: ''
  - area: constraints
    known: ''
  - area: out_of_scope
    known: ''

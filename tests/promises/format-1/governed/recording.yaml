format: 1
written_by: built-in rules (through host)
brief: |
  # Sums

  - The system shall double a number.
answers:
- step: requirements/interview/question-1
  question: Who will use it?
  answer:
    kind: defer
- step: requirements/interview/question-2
  question: What must it do? Give one sentence for each thing.
  answer:
    kind: defer
- step: requirements/interview/question-3
  question: How will you know that it works?
  answer:
    kind: defer
- step: requirements/interview/question-4
  question: How fast, large, safe or available must it be? Give figures if you have them.
  answer:
    kind: defer
- step: requirements/interview/question-5
  question: Is anything already fixed, such as a language, platform, law or deadline?
  answer:
    kind: defer
- step: requirements/interview/question-6
  question: What will it not do?
  answer:
    kind: defer
- step: requirements/interview/confirm-1
  question: Requirements will rest on this. Is anything wrong or missing?
  said: It is right; go on
  answer:
    kind: pick
    option: 1
- step: requirements/sign-off
  question: Sign off Requirements?
  answer:
    kind: sign
    digest: ''
replies:
- step: requirements/analyst
  reply:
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
    questions:
    - area: stakeholders_and_users
      settles: ''
      question: Who will use it?
      why: The users become the actors in the design.
      options:
      - label: Only me
        consequence: ''
      - label: My team
        consequence: ''
      - label: The public
        consequence: ''
      recommended: 0
    - area: core_functionality
      settles: ''
      question: What must it do? Give one sentence for each thing.
      why: Each sentence becomes a requirement.
      options: []
      recommended: 0
    - area: success_criteria
      settles: ''
      question: How will you know that it works?
      why: A result that can be observed becomes a requirement that can be tested.
      options:
      - label: None beyond the features
        consequence: ''
      recommended: 0
    - area: non_functional_concerns
      settles: ''
      question: How fast, large, safe or available must it be? Give figures if you have them.
      why: Qualities shape a design more than features do.
      options:
      - label: None of these matters yet
        consequence: ''
      recommended: 0
    - area: constraints
      settles: ''
      question: Is anything already fixed, such as a language, platform, law or deadline?
      why: A constraint found late undoes design work.
      options:
      - label: None
        consequence: ''
      recommended: 0
    - area: out_of_scope
      settles: ''
      question: What will it not do?
      why: Written exclusions stop agents from adding features.
      options:
      - label: None yet
        consequence: ''
      recommended: 0
- step: requirements/orchestrator-1
  reply:
    needs:
    - summary: Double a number
      category: functional
      tier: solution
      statements:
      - L3
    repeats: []
    notes: []
    terms: []
- step: requirements/draft/fr-specialist-1
  reply:
    items:
    - id: ''
      title: Double a number
      sources:
      - statement: L3
        quote: The system shall double a number.
      description: The system shall double a number.
      rationale: The owner asked for it and gave no reason.
      fit_criterion: 'A test shows this: The system shall double a number.'
      tier: solution
      priority: must
      verification_method: test
      doubts:
        confidence: high
        doubt: ''
        question: ''
        assumptions: []
      acceptance_criteria:
      - name: As stated
        given: []
        when: []
        then:
        - The system shall double a number.
    withdrawn: []
- step: requirements/round-1/critic-1
  reply:
    findings: []

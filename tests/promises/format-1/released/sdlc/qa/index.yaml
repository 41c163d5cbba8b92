artifacts:
  - id: TS-001
    type: test_strategy
    title: Double a number
    verification_mode: test
    test_level: e2e
    risk_level: high
    status: approved
    confidence: low
    path: strategy/TS-001-double-a-number.md
review_queue:
  - id: TS-001
    confidence: low
    reason: The level and risk are defaults; nobody designed this test.

requirements:
  - id: FR-001
    type: functional
    tier: solution
    title: Double a number
    priority: must
    confidence: high
    status: approved
    path: functional/FR-001-double-a-number.md
review_queue: []

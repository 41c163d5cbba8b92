requirements:
  - id: FR-001
    type: functional
    tier: solution
    title: Double a number
    priority: must
    confidence: high
    status: verified
    path: functional/FR-001-double-a-number.md
  - id: FR-002
    type: functional
    tier: solution
    title: Halve a number
    priority: must
    confidence: medium
    status: approved
    path: functional/FR-002-halve-a-number.md
review_queue: []

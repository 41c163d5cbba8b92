artifacts:
  - id: CMP-001
    type: component
    title: Sums
    status: approved
    confidence: low
    path: components/CMP-001-sums.md
  - id: DIA-001
    type: diagram
    title: System Context
    status: approved
    confidence: low
    path: diagrams/DIA-001-system-context.md
  - id: DIA-002
    type: diagram
    title: Container View
    status: approved
    confidence: low
    path: diagrams/DIA-002-container-view.md
  - id: DIA-003
    type: diagram
    title: Component View — Sums
    status: approved
    confidence: low
    path: diagrams/DIA-003-component-view-sums.md
review_queue:
  - id: CMP-001
    confidence: low
    reason: Grouped by the brief's headings; nobody designed this boundary.
  - id: DIA-001
    confidence: low
    reason: One container is a placeholder; nobody designed the deployment.
  - id: DIA-002
    confidence: low
    reason: One container is a placeholder; nobody designed the deployment.
  - id: DIA-003
    confidence: low
    reason: One container is a placeholder; nobody designed the deployment.

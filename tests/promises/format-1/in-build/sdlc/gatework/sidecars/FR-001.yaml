format: 1
id: FR-001
signed: edbbe1fe4c81271f
topic: Sums
sources:
  - quote: The system shall double a number.
    brief: sums-6fce9f63.md
    lines: '3'

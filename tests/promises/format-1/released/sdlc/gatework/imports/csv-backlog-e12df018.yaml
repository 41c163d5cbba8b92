format: 1
key: csv-backlog-e12df018
tool: CSV
name: backlog
file: backlog.csv
requirements:
  - id: FR-002
    file: backlog.csv
    entry:
      label: B-1
      text: The system shall halve a number.

format: 1
id: FR-002
signed: ba0a8b5d551601ca
imported: csv-backlog-e12df018/FR-002
topic: backlog
sources:
  - quote: The system shall halve a number.
    lines: '2'
    file: backlog.csv
    original_id: B-1

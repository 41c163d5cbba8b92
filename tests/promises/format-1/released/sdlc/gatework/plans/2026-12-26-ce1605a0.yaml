format: 1
date: '2026-12-26'
accepted: by a person
by: Test
cards:
  C2: 33a7661fe85e3135

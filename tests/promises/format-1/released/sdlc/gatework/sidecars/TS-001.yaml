format: 1
id: TS-001
signed: 0b7fa1819320de78
parents:
  FR-001: edbbe1fe4c81271f
  CMP-001: 81163b88e0252d5b

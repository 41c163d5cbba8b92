format: 1
id: CMP-001
signed: 81163b88e0252d5b
parents:
  FR-001: edbbe1fe4c81271f

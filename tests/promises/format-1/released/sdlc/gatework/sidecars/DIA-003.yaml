format: 1
id: DIA-003
signed: fbbcc7acea175bb1
parents:
  FR-001: edbbe1fe4c81271f

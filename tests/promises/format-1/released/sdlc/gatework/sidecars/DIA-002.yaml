format: 1
id: DIA-002
signed: d7225866056226c5
parents:
  FR-001: edbbe1fe4c81271f

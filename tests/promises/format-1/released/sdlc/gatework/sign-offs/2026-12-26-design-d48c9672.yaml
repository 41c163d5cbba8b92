format: 1
stage: design
date: '2026-12-26'
signed_as: approved
by: Test
drafted_by:
  - offline rules; no model was used
diff: d48c96726ae7fa3f22952cb5fe4822c551e68e39d1086f3032534d2602111b9e
artifacts:
  CMP-001: 81163b88e0252d5b
  DIA-001: c58f777e6e03b393
  DIA-002: d7225866056226c5
  DIA-003: fbbcc7acea175bb1
considered: [FR-001]

format: 1
stage: qa
date: '2026-12-26'
signed_as: approved
by: Test
drafted_by:
  - offline rules; no model was used
diff: 22c1e07b18a133ca21b9f2433de9d8ca4ad8f247a956fd46215e56ada1e84c07
artifacts:
  TS-001: 0b7fa1819320de78
considered: [FR-001]

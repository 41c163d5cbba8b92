format: 1
stage: requirements
date: '2026-12-26'
signed_as: approved
by: Test
drafted_by:
  - offline rules; no model was used
diff: 11b520c896812021cc877384b24370a270b7672ab634328eb526d1ceccf91d6e
artifacts:
  FR-001: edbbe1fe4c81271f

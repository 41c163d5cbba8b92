format: 1
stage: import
date: '2026-12-26'
signed_as: approved
by: Test
drafted_by:
  - imported from CSV; no model was used
diff: 0daff3f0d3c3ec95ed49f121ee85438a5466343e6471c5297eb7c5b6667a34ef
artifacts:
  FR-002: ba0a8b5d551601ca

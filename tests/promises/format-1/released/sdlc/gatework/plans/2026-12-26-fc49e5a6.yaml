format: 1
date: '2026-12-26'
accepted: by a person
by: Test
cards:
  C1: 625b67532287870b

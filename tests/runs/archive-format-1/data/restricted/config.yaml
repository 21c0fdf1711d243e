name: Tiny audit
simulated: true
date: 2026-09-30
output: out
applicants: export.csv
id: Id
pooling: off
groups: {race: Race, gender: Gender}
stages:
  screen: {column: Result, passed: [Advance], failed: [Reject]}
qualification: {stage: screen, reviews: reviews}
actions: actions.yaml

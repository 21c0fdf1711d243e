# A simulated review in two waves, stored as format 2 wrote it. Never write these files again.
name: Test
applicants: export.csv
id: Application ID
groups: {race: Race}
stages:
  screen: {column: Screen, passed: [Advance], failed: [Reject]}
qualification: {stage: screen, rubric: rubric.md, packet: {show: [Work], find_names: false, budget: 110, waves: 2}, key: review/key.json, reviews: review/returned}

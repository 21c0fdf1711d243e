name: Test
applicants: export.csv
id: Application ID
groups: {race: Race}
stages:
  screen: {column: Screen, passed: [Advance], failed: [Reject]}
qualification: {stage: screen, rubric: rubric.md, packet: {show: [Work], find_names: false, reviewers: [Reviewer A]}, key: review/key.json, reviews: review/returned}

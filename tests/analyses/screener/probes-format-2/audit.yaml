name: Test
applicants: export.csv
id: Id
groups:
  race: Group
stages:
  screen:
    score: Score
    at_least: 0.5
qualification:
  stage: screen
  column: Met
  qualified:
  - 'Yes'
  unqualified:
  - 'No'
screener:
  stage: screen
  features:
  - Skill
  - Area
  - Club
  - Gap
  proxies:
    postal:
    - Area
    club:
    - Club
  model: external
  text: Resume
  find_names: false

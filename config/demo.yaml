# The demo audit. Its applicants, reviewers and employer are all simulated.
name: Engineering screen 2026 (demo)
simulated: true
output: ../reports/demo
date: 2026-09-30
employer: A simulated employer
auditor: A simulated audit team

applicants: demo/applicants.csv
id: Application ID
person: Candidate ID
strata: Requisition ID
by: [Job Family, Location]
period: {column: Applied On, every: quarter}

groups:
  race:
    column: Race/Ethnicity
    rationale: The EEO-1 categories, which the employer must already report.
    protocol: A voluntary question at the end of the application, kept from recruiters.
  gender:
    column: Gender
    rationale: Kept as each person described it, so that no one is folded into a larger group.
    protocol: The same voluntary form, with a box for one’s own words.
  career_gap:
    column: Longest Gap (months)
    over: 14
    rationale: A break of over 14 months is longer than most parental leave or job searches.
    protocol: Worked out from the dates in each application.
    consulted: [A simulated panel of people returning to work]
reference: {race: White, gender: Man, career_gap: No gap}
questions:
  - cell: {race: Black or African American, gender: Woman, career_gap: Gap}
    stage: screen
    why: The simulated audit plan names this group.
    asked: 2026-08-20

stages:
  screen: {score: Match Score, at_least: 0.62}
  interview: {column: Interview, passed: [Pass], failed: [Fail], withdrew: [No show], pending: [Hold]}
  offer: {column: Offer, passed: [Offered], failed: [Not offered], withdrew: [Withdrew], pending: [Pending]}

qualification:
  stage: screen
  rubric: demo/rubric.md
  reviews: demo/reviews.csv
  adjudications: demo/rulings.csv
  attestation: The two reviewers are simulated, by a program that saw neither outcomes nor groups.

screener:
  stage: screen
  model: surrogate
  features: [Years Experience, Skills Match, Longest Gap (months), ZIP3, School Tier]
  proxies: {postal: [ZIP3], education: [School Tier]}
  text: Resume Text

ll144:
  sex: gender
  race: race
  stage: screen
  exclude_under_2_percent: true
  tool: A simulated résumé screener
  data_source: Simulated applications from July 2025 to June 2026.
  first_used: 2025-07-01
  test_data: {why: The tool has never been used on real people., how: They were simulated from a fixed seed.}

simulation:
  affected: {race: [Black or African American, Hispanic or Latino], gender: Woman, career_gap: Gap}

interviews: demo/themes.csv
disclosure: {publishable: [Job Family, Location]}
actions: demo/actions.yaml
change_log:
  - date: 2026-08-20
    change: Career gap was added as a third group.
    reason: The simulated panel asked for it before any result was seen.

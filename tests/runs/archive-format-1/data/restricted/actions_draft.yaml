# One entry for each finding that has no action. Each run writes this file again, so copy it to
# actions.yaml beside your config, and add "actions: actions.yaml" to the config.
# Fill in action, owner and due (as 2027-03-31). One action may list several findings.
# Each test is a suggestion.
actions:
  # Black · Woman, screen: selection rate 20.0% against 80.0%
  - action:
    findings: [F-2fc9a7a9]
    owner:
    due:
    test: {ratio_at_least: 0.8, against: others}

  # Black · Woman, screen: false-negative rate 79.2% against 18.8%
  - action:
    findings: [F-ec0e463d]
    owner:
    due:
    test: {gap_under: 5 points, against: others}

  # Black, screen: selection rate 50.0% against 80.0%
  - action:
    findings: [F-3f280867]
    owner:
    due:
    test: {ratio_at_least: 0.8, against: others}

  # Woman, screen: selection rate 50.0% against 80.0%
  - action:
    findings: [F-e2f6f599]
    owner:
    due:
    test: {ratio_at_least: 0.8, against: others}

  # Black, screen: false-negative rate 49.0% against 18.8%
  - action:
    findings: [F-81a9fc3d]
    owner:
    due:
    test: {gap_under: 5 points, against: others}

  # Woman, screen: false-negative rate 49.0% against 18.8%
  - action:
    findings: [F-bc1c50bf]
    owner:
    due:
    test: {gap_under: 5 points, against: others}

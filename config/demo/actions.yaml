# The demo's actions. The employer, the roles and the feedback are all simulated.
actions:
  - action: Take postal code and school tier out of the screen.
    public: The screen will stop using postal code and school tier.
    findings: [F-3569e8a6]
    owner: Head of talent acquisition
    due: 2026-12-15
    test: {gap_under: 5}

  - action: Stop marking people down for a career break, and let them explain one.
    public: A career break will no longer count against anyone, and people can explain one.
    findings: [F-3569e8a6]
    owner: Hiring systems manager
    due: 2026-09-15
    test: {gap_under: 5}

  - action: Ask everyone the same interview questions, and score them on one scale.
    public: Everyone will get the same interview questions, scored on one scale.
    findings: [F-a56e19a1, F-e4c7108b]
    owner: Director of engineering
    due: 2027-01-31
    test: {ratio_at_least: 0.8}

re_review:
  owner: Recruiting operations lead
  due: 2026-11-15

feedback:
  - source: A simulated panel of people returning to work
    date: 2026-08-20
    said: The form gives no way to say that a break was for child care or for illness.
    changed: The second action now lets people explain a break.
    public: A simulated panel said that the form gives no way to explain a break. Action 2 adds one.

advocacy:
  contact: hiring-audit@example.org

next_evaluation: 2027-03-31

"""The one comparison of people with their competitors, on which every gap within jobs rests.

This is the key to its names, and to those of `stats.search`, from the counts to a finding.

    Ledger     The table of counts as arrays.
    Trials     One rate's Bernoulli trials: the passes and failures in each row of the counts.
    block      A stratum in Mantel and Haenszel's sense: one job, attempt and age at one stage.
    Subjects   The cells that are judged: those of each view that hold anyone.
    Rival      The comparator group: everyone else, the reference, the best cell or a named one.
    Crossing   A cross-tabulation of subjects by blocks, with only the pairs that hold anyone.
    Tables     The two-by-two table of each such pair: subject and rival, by pass and fail.
    Gaps       Those tables summed to Mantel-Haenszel ratios, with intervals and shortfalls.
    Entries    The subjects in each place, for one rate.
    Contest    Every entry's gaps with each rival.
    Candidate  A subject, a place, a span of time and a rival: one test.
    Scan       A scan statistic: a contest that also weighs every place and span.
    Cause      A candidate that was chosen to explain the others. It becomes a finding.
"""

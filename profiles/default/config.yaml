# Results are stored by content and a run holds its own lock, which dies with it. Snakemake's change
# tracking and locks would only add re-runs, and a step to take after a crash.
rerun-triggers: [mtime]
rerun-incomplete: true
nolock: true
scheduler: greedy

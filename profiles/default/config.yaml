# Results are stored by content, so Snakemake's own change tracking and locks are not needed.
rerun-triggers: [mtime]
rerun-incomplete: true
drop-metadata: true
nolock: true
scheduler: greedy

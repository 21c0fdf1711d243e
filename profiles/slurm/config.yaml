# Submit each rule as a Slurm job. See docs/how-to/cluster.md for the account, partition and memory.
executor: slurm
jobs: 20
latency-wait: 60
default-resources:
  runtime: 120

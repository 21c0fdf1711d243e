"""What a run was made from, and what changed between two runs."""

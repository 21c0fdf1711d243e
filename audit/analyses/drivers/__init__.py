"""What may account for each finding, from the export alone, and what it cost."""

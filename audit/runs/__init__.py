"""Planning, running, publishing and keeping whole runs."""

"""Every step of the workflow: what it reads, what it makes, and the zone that is kept in."""

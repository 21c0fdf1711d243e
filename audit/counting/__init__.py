"""The one table of counts, and the proportions that every analysis takes from it."""

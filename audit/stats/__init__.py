"""Rates, tests and statutory tables, all from the counts table."""

"""Intersectional audits of hiring screens."""

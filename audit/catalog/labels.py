"""Steps for labels."""

from audit.catalog.base import Step

STEPS: tuple[Step, ...] = ()

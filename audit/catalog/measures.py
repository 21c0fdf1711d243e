"""Steps for measures."""

from audit.catalog.base import Step

STEPS: tuple[Step, ...] = ()

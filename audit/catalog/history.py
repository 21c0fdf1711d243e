"""Steps for history."""

from audit.catalog.base import Step

STEPS: tuple[Step, ...] = ()

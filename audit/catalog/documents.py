"""Steps for documents."""

from audit.catalog.base import Step

STEPS: tuple[Step, ...] = ()

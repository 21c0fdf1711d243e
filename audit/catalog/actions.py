"""Steps for actions."""

from audit.catalog.base import Step

STEPS: tuple[Step, ...] = ()

"""Steps for disclosure."""

from audit.catalog.base import Step

STEPS: tuple[Step, ...] = ()

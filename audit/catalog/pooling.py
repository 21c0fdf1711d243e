"""Steps for pooling."""

from audit.catalog.base import Step

STEPS: tuple[Step, ...] = ()

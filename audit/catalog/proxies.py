"""Steps for proxies."""

from audit.catalog.base import Step

STEPS: tuple[Step, ...] = ()

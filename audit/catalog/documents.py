"""Steps for documents."""

from typing import Final

from audit.catalog.base import Step

RENDERING_LIBRARIES: Final = ("jinja2", "manimgx-fonts", "manimgx-fonts-cjk", "matplotlib", "typst")

STEPS: tuple[Step, ...] = ()

"""The distributions whose versions shape any rendered document."""

from typing import Final

RENDERING_LIBRARIES: Final = ("jinja2", "manimgx-fonts", "manimgx-fonts-cjk", "matplotlib", "typst")

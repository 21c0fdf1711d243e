"""A document as one HTML file that needs no network."""

import base64
import hashlib
import re
from pathlib import Path
from typing import Final

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from audit.render.blocks import Document
from audit.render.characters import printable
from audit.render.outline import outline

TEMPLATES: Final = Path(__file__).with_name("templates")


def to_html(document: Document) -> str:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["inline_svg"] = _inline_svg
    script = (TEMPLATES / "sorting.js").read_text(encoding="utf-8")
    return environment.get_template("document.html").render(
        outline(document, printable),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _inline_svg(svg: str, number: int) -> Markup:
    """Give a chart's ids a prefix of their own, since all charts share the page's."""
    reference = re.compile(r'( id="|href="#|url\(#)')
    return Markup(re.sub("<[^>]+>", lambda tag: reference.sub(rf"\1f{number}-", tag[0]), svg))

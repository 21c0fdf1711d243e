"""A document as one HTML file that needs no network."""

import base64
import hashlib
import io
from functools import cache
from pathlib import Path
from typing import Any, Final

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from audit.documents.blocks import Document, Table
from audit.documents.characters import printable
from audit.documents.fonts import FOLDER, fonts_for
from audit.documents.outline import numeric_columns, outline
from audit.documents.svg import versions, with_own_ids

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
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    script = (TEMPLATES / "document.js").read_text(encoding="utf-8")
    content = outline(document, printable)
    blocks = [block for section in content["sections"] for block in section["blocks"]]
    return environment.get_template("document.html").render(
        content,
        faces=_faces("".join(block.get("svg", "") for block in blocks)),
        full_tables=list(map(_as_data, document.full_tables)),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _as_data(table: Table) -> dict[str, Any]:
    """Give a full table to the page's script, which draws only the rows that are asked for."""
    clean = cache(printable)
    return {
        "caption": clean(table.caption),
        "note": clean(table.note),
        "columns": list(map(clean, table.columns)),
        "numeric": numeric_columns(table),
        "data": {
            "filters": table.label_columns,
            "marked": table.marked,
            "rows": [list(map(clean, row)) for row in table.rows],
        },
    }


def _inline_svg(svg: str, number: int) -> list[Markup]:
    return [Markup(with_own_ids(one, f"f{number}-{i}")) for i, one in enumerate(versions(svg))]


def _faces(charts: str) -> list[tuple[str, int, str]]:
    """Give the family, weight and data of each font that the charts' labels were measured in."""
    faces = [
        ("Text", weight, (FOLDER / f"source-sans/woff2/SourceSans3-{name}.ttf.woff2").read_bytes())
        for weight, name in ((400, "Regular"), (600, "Semibold"))
    ]
    # No font has a line break, and looking for one would open them all.
    for index, font in enumerate(fonts_for(f"a{charts}".replace("\n", " "))[1:]):
        # Few pages need it, and it takes a fifth of a second to import.
        from fontTools import subset

        cutter, cut = subset.Subsetter(), io.BytesIO()
        tables = subset.load_font(font.path, cutter.options)
        cutter.populate(text=charts)
        cutter.subset(tables)
        tables.save(cut)
        faces.append((f"Script{index}", 400, cut.getvalue()))
    return [(family, weight, base64.b64encode(data).decode()) for family, weight, data in faces]

"""Lift the text out of a chart, for Typst to set over it.

Typst shapes every script in its own text, but inside an SVG it cannot join Arabic or Devanagari.
"""

import re
from typing import Any, Final
from xml.etree import ElementTree

_TEXT: Final = re.compile(r"<text\b.*?</text>", re.DOTALL)
_NUMBERS: Final = re.compile(r"-?[\d.]+(?:e-?\d+)?")


def lift_text(svg: str) -> dict[str, Any]:
    """Split one of Matplotlib's SVGs into its drawing and its labels, placed in points."""
    return {
        "svg": _TEXT.sub("", svg),
        "labels": [_label(ElementTree.fromstring(text)) for text in _TEXT.findall(svg)],
    }


def _label(text: ElementTree.Element) -> dict[str, Any]:
    style = dict(re.findall(r"([\w-]+): ([^;]+)", text.get("style", "")))
    moves = {
        name: [float(number) for number in _NUMBERS.findall(numbers)]
        for name, numbers in re.findall(r"(\w+)\(([^)]*)\)", text.get("transform", ""))
    }
    x, y = moves.get("translate") or (float(text.get("x", 0)), float(text.get("y", 0)))
    return {
        "text": text.text or "",
        "x": x,
        "y": y,
        "angle": moves.get("rotate", [0])[0],
        "anchor": style.get("text-anchor", "start"),
        "size": float(style["font-size"].removesuffix("px")),
        "bold": "font-weight" in style,
        "fill": style.get("fill", "#000000"),
    }

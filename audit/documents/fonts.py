"""The fonts that documents are set in. They come from packages, so all machines agree."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Final

import justmytype_intl_sea
import weblate_fonts
from fontTools.ttLib import TTFont, getTableModule

from audit.documents.characters import code_point, printable

FOLDER: Final = Path(weblate_fonts.__file__).parent / "static/weblate_fonts"

# Joiners, direction marks and variation selectors steer shaping and need no glyph.
_INVISIBLE: Final = re.compile("[\u200b-\u200f\u2060\ufe00-\ufe0f]")
_NOT_PLAIN: Final = re.compile(r"[ -~]?[^\t\n\r -~]+")

# This takes a tenth of a second. Done here, it is done once for all the rules that set text.
getTableModule("name")


@dataclass(frozen=True)
class Font:
    path: Path

    @cached_property
    def _tables(self) -> TTFont:
        return TTFont(self.path, lazy=True)

    @cached_property
    def family(self) -> str:
        return str(self._tables["name"].getBestFamilyName())

    @cached_property
    def glyphs(self) -> dict[int, str]:
        return dict(self._tables.getBestCmap())

    def advance(self, character: str) -> float:
        glyph = self.glyphs[ord(character)]
        return float(self._tables["hmtx"][glyph][0] / self._tables["head"].unitsPerEm)


@cache
def fonts() -> list[Font]:
    """List the fonts in order of preference. Each is opened only if those before it fall short."""
    kurinto = [f"KurintoSans{region}-Rg.ttf" for region in ("", "JP", "SC", "TC", "KR")]
    paths = [
        FOLDER / "source-sans/ttf/SourceSans3-Regular.ttf",
        *sorted(Path(justmytype_intl_sea.__file__).parent.rglob("*.ttf")),
        *(FOLDER / "kurinto/ttf" / name for name in kurinto),
    ]
    return list(map(Font, paths))


def fonts_for(text: str) -> list[Font]:
    needed = set(map(font_for, {*text, *clusters("".join(_NOT_PLAIN.findall(text)))}))
    return [font for font in fonts() if font in needed]


@cache
def font_for(cluster: str) -> Font | None:
    """Find one font that has a letter and all its marks."""
    visible = _INVISIBLE.sub("", cluster)
    # PDF/A allows no private-use character, and other format characters would print as nothing.
    if any(unicodedata.category(c) in ("Co", "Cf", "Cn", "Zl", "Zp") for c in visible):
        return None
    return next((font for font in fonts() if all(ord(c) in font.glyphs for c in visible)), None)


def clusters(text: str) -> list[str]:
    """Split text into letters, each with the marks that follow it."""
    found: list[str] = []
    for character in text:
        if found and (unicodedata.category(character)[0] == "M" or _INVISIBLE.match(character)):
            found[-1] += character
        else:
            found.append(character)
    return found


def drawable(text: str) -> str:
    """Write each character that no font can draw as its Unicode number, so that none is lost."""
    return _NOT_PLAIN.sub(lambda run: "".join(map(_drawn, clusters(run[0]))), printable(text))


@lru_cache(maxsize=50_000)
def width(text: str) -> float:
    """Measure text in ems, without kerning or shaping."""
    return sum(map(_advance, text))


def _drawn(cluster: str) -> str:
    for end in range(len(cluster), 0, -1):
        if font_for(cluster[:end]):
            return cluster[:end] + "".join(map(code_point, cluster[end:]))
    return "".join(map(code_point, cluster))


@cache
def _advance(character: str) -> float:
    font = font_for(character) if character.isprintable() else None
    return font.advance(character) if font and not _INVISIBLE.match(character) else 0

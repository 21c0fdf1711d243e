"""Find and hash the code behind a rule, without importing it.

The hash follows names, from one top-level definition to the next. Comments, docstrings and
whatever else shares a file with the code that a rule uses therefore play no part.
"""

import ast
import hashlib
import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from os.path import isfile
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Final, TypedDict

from platformdirs import user_cache_path

from audit.config.base import ConfigSection
from audit.config.model import AuditConfig
from audit.location import PACKAGE

# Every rule is handed the config, so the classes that make it up are followed a member at a time.
_CONFIG: Final = tuple(
    f"{kind.__module__}.{kind.__name__}"
    for kind in AuditConfig.__mro__
    if issubclass(kind, ConfigSection) and kind is not ConfigSection
)
_ON_IMPORT: Final = "<on import>"
_OWN_PATH: Final = ".<own path>"
_EVERY_MEMBER: Final = "*"
# Text can name code: a quoted annotation, or a pandas query's @name.
_NAME_IN_TEXT: Final = re.compile(r"(?:@|\b(?=[A-Z_]))(\w+)")

type _Place = tuple[str, str]
"""A module, and the name of a definition in it."""


@dataclass(frozen=True)
class Code:
    digest: str
    modules: frozenset[str]
    """The modules of this package that hold some of it."""

    outside: frozenset[str]
    """The top-level packages that it uses, apart from the standard library."""


class _Definition(TypedDict):
    digest: str
    uses: list[str]
    """Whole dotted names. One that starts with a dot is an attribute of who knows what."""


class _Outline(TypedDict):
    imports: dict[str, list[str]]
    definitions: dict[str, _Definition]


def trace_code(names: Iterable[str], settings: Iterable[str] = ()) -> Code:
    """Follow all that some modules or definitions use, and the types of some settings."""
    reached: set[_Place] = set()
    outside: set[str] = set()
    waiting = {place for name in names for place in _find(name)}
    waiting |= {place for name in settings for place in _config_members().get(name, ())}
    while waiting:
        reached |= waiting
        links = [*map(_links, waiting)]
        outside.update(*(libraries for _, libraries in links))
        waiting = set[_Place]().union(*(places for places, _ in links)) - reached
    digest = hashlib.sha256("".join(sorted(map(_digest, reached))).encode()).hexdigest()
    return Code(digest, frozenset(module for module, _ in reached), frozenset(outside))


def hash_modules(names: Iterable[str]) -> str:
    """Hash modules byte for byte, to tell whether they have been edited."""
    return hashlib.sha256(b"".join(_source(name) or b"" for name in sorted(names))).hexdigest()


def source_digest() -> str:
    """Hash the whole package. It is the same in a checkout and in the wheel that is built of it."""
    files = {*PACKAGE.rglob("*.py"), *PACKAGE.glob("**/templates/**/[!.]*")}
    return _hash_files(sorted(files), PACKAGE)


def forget_code() -> None:
    """Read the source anew, for a process that has edited it."""
    for remembered in (_source, _outline, _find, _links, _digest, _config_members):
        remembered.cache_clear()


@cache
def _find(name: str, module: str = PACKAGE.name) -> frozenset[_Place]:
    """Give the definitions that a dotted name stands for, through any imports on the way."""
    if not f"{name}.".startswith(f"{module}."):
        return frozenset()
    rest = name.removeprefix(module).split(".")[1:]
    found: set[_Place] = set()
    while outline := _outline(module):
        found.add((module, _ON_IMPORT))
        defined, imports = outline["definitions"], outline["imports"]
        if not rest:
            found |= {(module, own) for own in defined if "." not in own}
            return frozenset(found.union(*(_find(to) for each in imports.values() for to in each)))
        part, *rest = rest
        if part in defined:
            found.add((module, part))
            if f"{module}.{part}" in _CONFIG and rest[:1] == ["model_validate"]:
                found |= _config_members()[_EVERY_MEMBER]
        module = f"{module}.{part}"
        for target in imports.get(part, ()):
            # A package may import a name from its own module of that name.
            within = module if f"{target}.".startswith(f"{module}.") else PACKAGE.name
            found |= _find(".".join([target, *rest]), within)
    return frozenset(found)


@cache
def _links(place: _Place) -> tuple[frozenset[_Place], frozenset[str]]:
    """Give the definitions and the libraries that one definition uses."""
    places: set[_Place] = set()
    libraries = set()
    for name in _definition(place)["uses"]:
        top = name.partition(".")[0]
        if top == PACKAGE.name:
            places |= _find(name)
        elif top:
            libraries.add(top)
        elif name[1:] not in AuditConfig.model_fields:
            # A rule can read a field only if it is among its settings, but any property.
            places |= _config_members().get(name[1:], set())
    return frozenset(places), frozenset(libraries - sys.stdlib_module_names)


@cache
def _config_members() -> dict[str, set[_Place]]:
    members = defaultdict(set)
    for module, _, kind in (name.rpartition(".") for name in _CONFIG):
        outline = _outline(module)
        assert outline
        for name in outline["definitions"]:
            if name.startswith(f"{kind}."):
                members[name.partition(".")[2]].add((module, name))
                members[_EVERY_MEMBER].add((module, name))
    return dict(members)


@cache
def _digest(place: _Place) -> str:
    definition = _definition(place)
    if _OWN_PATH not in definition["uses"]:
        return definition["digest"]
    # A module can find templates from its own path.
    folder = Path(str(_file(place[0]))).parent
    return definition["digest"] + _hash_files(sorted(folder.glob("templates/**/[!.]*")), folder)


def _definition(place: _Place) -> _Definition:
    outline = _outline(place[0])
    assert outline
    return outline["definitions"][place[1]]


def _hash_files(paths: Iterable[Path], folder: Path) -> str:
    hashed = hashlib.sha256()
    for path in filter(isfile, paths):
        name = path.relative_to(folder).as_posix()
        hashed.update(name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return hashed.hexdigest()


def _file(module: str) -> str | None:
    top, *parts = module.split(".")
    place = "/".join([str(PACKAGE), *parts])
    files = (f"{place}/__init__.py", f"{place}.py") if top == PACKAGE.name else ()
    return next(filter(isfile, files), None)


@cache
def _source(module: str) -> bytes | None:
    return Path(file).read_bytes() if (file := _file(module)) else None


@cache
def _outline(module: str) -> _Outline | None:
    """Parsing every module would add seconds to a run, so outlines are kept by what made them."""
    if (source := _source(module)) is None:
        return None
    made_by = hashlib.sha256(_outliner() + module.encode() + source).hexdigest()[:32]
    kept = user_cache_path("hiring-audit") / "outlines" / made_by
    with suppress(OSError, ValueError):
        found: _Outline = json.loads(kept.read_bytes())
        return found
    outline = _draw_outline(module, ast.parse(source))
    with suppress(OSError):
        for folder in (kept.parent.parent, kept.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with NamedTemporaryFile("w", dir=kept.parent) as partial:
            json.dump(outline, partial)
            partial.flush()
            Path(partial.name).replace(kept)
    return outline


@cache
def _outliner() -> bytes:
    return hashlib.sha256(
        repr((Path(__file__).read_bytes(), _CONFIG, sys.version)).encode()
    ).digest()


def _draw_outline(module: str, tree: ast.Module) -> _Outline:
    statements: dict[str, list[ast.stmt]] = defaultdict(list, {_ON_IMPORT: []})
    for statement in tree.body:
        for name, part in _parts(module, statement):
            statements[name].append(part)
    imports = _imports(s for s in tree.body if not isinstance(s, ast.FunctionDef | ast.ClassDef))
    known = {name: [f"{module}.{name}"] for name in statements}
    for name, targets in imports.items():
        known[name] = [*known.get(name, ()), *targets]
    definitions = {}
    for name, parts in statements.items():
        uses = sorted(set(_uses(parts, known)))
        # Which module a name was imported from is part of what the code says.
        text = repr((module, name, [*map(_without_docstrings, parts)], uses))
        definitions[name] = _Definition(digest=hashlib.sha256(text.encode()).hexdigest(), uses=uses)
    return _Outline(imports=imports, definitions=definitions)


def _parts(module: str, statement: ast.stmt) -> Iterator[tuple[str, ast.stmt]]:
    """File a statement under the names that it defines, or else under what importing does."""
    names = _defined(statement)
    if isinstance(statement, ast.ClassDef) and f"{module}.{statement.name}" in _CONFIG:
        for member in statement.body:
            yield from ((f"{statement.name}.{name}", member) for name in _defined(member))
        statement.body = [ast.Pass()]
    if names:
        yield from ((name, statement) for name in names)
    elif not isinstance(statement, ast.Import | ast.ImportFrom) and not _is_text(statement):
        condition = ast.unparse(statement.test) if isinstance(statement, ast.If) else ""
        if condition not in ("TYPE_CHECKING", "__name__ == '__main__'"):
            yield _ON_IMPORT, statement
    # Such a function is called through the one that it registers with.
    decorators = map(ast.unparse, getattr(statement, "decorator_list", ()))
    if any(".register" in decorator for decorator in decorators):
        yield _ON_IMPORT, statement


def _defined(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.AnnAssign(target=ast.Name(name)) | ast.TypeAlias(name=ast.Name(name)):
            return [name]
        case ast.Assign(targets=[ast.Tuple(targets)]) | ast.Assign(targets=targets):
            names = [target.id for target in targets if isinstance(target, ast.Name)]
            return names if len(names) == len(targets) else []
    return []


def _imports(statements: Iterable[ast.stmt]) -> dict[str, list[str]]:
    imports = defaultdict(list)
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                imports[alias.asname or alias.name].append(f"{node.module}.{alias.name}")
        elif isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                imports[alias.asname or top].append(alias.name if alias.asname else top)
    return dict(imports)


def _uses(statements: list[ast.stmt], known: dict[str, list[str]]) -> Iterator[str]:
    """List what statements may use. A local name that hides a module's only adds to the list."""
    inner = _imports(statements)
    waiting: list[ast.AST] = [*statements]
    while waiting:
        node, path = waiting.pop(), ""
        while isinstance(node, ast.Attribute):
            yield f".{node.attr}"
            path = f".{node.attr}{path}"
            node = node.value
        names = []
        if isinstance(node, ast.Name):
            names = [node.id]
            yield from [_OWN_PATH] * (node.id == "__file__")
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            names = _NAME_IN_TEXT.findall(node.value)
        elif not _is_text(node):
            waiting += ast.iter_child_nodes(node)
        for name in names:
            yield from (to + path for to in (*known.get(name, ()), *inner.get(name, ())))


def _is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _without_docstrings(statement: ast.stmt) -> str:
    for node in ast.walk(statement):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            node.body = [part for part in node.body if not _is_text(part)]
    return ast.unparse(statement)

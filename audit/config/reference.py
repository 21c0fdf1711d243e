"""Generate the JSON Schema and the config reference: `python -m audit.config.reference docs`."""

import ast
import inspect
import json
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, Final

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from audit.config.base import ConfigSection
from audit.config.model import AuditConfig

type Schema = dict[str, Any]

_KINDS: Final = {"string": "text", "integer": "whole number", "boolean": "true or false"}
_OPENING: Final = """\
# Config reference

A config is one YAML file, and paths in it start from its folder. Values are read as typed: `No`
stays a word and `01234` keeps its zero. An unknown key is an error. For completion in an editor,
point it at [config.schema.json](../config.schema.json).

This page is generated from the config models by `uv run python -m audit.config.reference docs`.
"""


class _AsTyped(GenerateJsonSchema):
    """An editor reads 1 and true as a number and a boolean, where the audit reads them as text."""

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        return {**super().str_schema(schema), "type": ["string", "number", "boolean"]}

    def list_schema(self, schema: core_schema.ListSchema) -> JsonSchemaValue:
        listed = super().list_schema(schema)
        if "string" in listed["items"].get("type", ()):
            listed["type"] = ["array", "string", "number", "boolean"]
        return listed

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        made = super().model_schema(schema)
        for name, text in _docstrings(schema["cls"]):
            made["properties"][schema["cls"].model_fields[name].alias or name]["description"] = text
        return made

    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def sort(self, value: JsonSchemaValue, parent_key: str | None = None) -> JsonSchemaValue:
        return value


def _docstrings(model: type) -> Iterator[tuple[str, str]]:
    """Give each attribute's docstring. pydantic could, but would read them all on every run."""
    for owner in (each for each in reversed(model.__mro__) if issubclass(each, ConfigSection)):
        (definition,) = ast.parse(inspect.getsource(owner)).body
        assert isinstance(definition, ast.ClassDef)
        for lines in pairwise(definition.body):
            match lines:
                case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(ast.Constant(str(text))):
                    yield name, inspect.cleandoc(text)


def generated_files() -> dict[str, str]:
    schema = AuditConfig.model_json_schema(schema_generator=_AsTyped)
    schema = {"$schema": _AsTyped.schema_dialect, **schema, "title": "hiring-audit config"}
    keys = schema["properties"]
    schema["properties"] = {"name": keys["name"], **keys}
    sections = _sections("", schema, schema["$defs"], {})
    return {
        "config.schema.json": json.dumps(schema, indent=1, ensure_ascii=False) + "\n",
        "reference/config.md": "\n".join([_OPENING, *sections]),
    }


def _sections(path: str, section: Schema, models: Schema, seen: dict[str, str]) -> Iterator[str]:
    """Give a table for the section, then one for each section within it that has none yet."""
    rows, nested = [], []
    for key, field in section.get("properties", {}).items():
        place = f"{path}.{key}".lstrip(".")
        for suffix, model in _models_within(field):
            if model not in seen and "properties" in models[model]:
                seen[model] = place + suffix
                nested.append(model)
        default = "required" if key in section.get("required", ()) else _default(field)
        meaning = " ".join(field.get("description", "").split()).replace("|", "\\|")
        rows.append(f"| `{key}` | {_kind(field, models, seen)} | {default} | {meaning} |")
    head = [f"## {f'`{path}`' if path else 'Top level'}", "", "| key | value | default | meaning |"]
    yield "\n".join([*head, "|---|---|---|---|", *rows, ""])
    for model in nested:
        yield from _sections(seen[model], models[model], models, seen)


def _options(field: Schema) -> list[Schema]:
    return [*field.get("anyOf", ()), *field.get("oneOf", ())]


def _models_within(field: Schema, suffix: str = "") -> Iterator[tuple[str, str]]:
    if "$ref" in field:
        yield suffix, field["$ref"].rpartition("/")[2]
    for option in _options(field):
        yield from _models_within(option, suffix)
    for key, step in (("additionalProperties", ".NAME"), ("items", "")):
        if isinstance(field.get(key), dict):
            yield from _models_within(field[key], suffix + step)


def _kind(field: Schema, models: Schema, seen: dict[str, str]) -> str:
    if "$ref" in field:
        model = field["$ref"].rpartition("/")[2]
        if model not in seen:
            return _kind(models[model], models, seen)
        return f"[section](#{seen[model].replace('.', '').lower()})"
    if options := _options(field):
        kinds = (_kind(option, models, seen) for option in options if option.get("type") != "null")
        return " or ".join(dict.fromkeys(kinds))
    if choices := field.get("enum") or ([field["const"]] if "const" in field else []):
        return ", ".join(f"`{choice}`" for choice in choices)
    if isinstance(field.get("additionalProperties"), dict):
        return f"names, each with {_kind(field['additionalProperties'], models, seen)}"
    if "items" in field:
        return f"list of {_kind(field['items'], models, seen)}"
    if len(field.get("prefixItems", ())) == 2:
        return "pairs"
    kind = field.get("type", "string")
    kind = kind if isinstance(kind, str) else kind[0]
    return str(field.get("format") or _KINDS.get(kind, kind))


def _default(field: Schema) -> str:
    value = field.get("default")
    if value in (None, "", [], {}) or isinstance(value, dict):
        return ""
    return f"`{json.dumps(value, ensure_ascii=False).replace('"', '')}`"


if __name__ == "__main__":
    for name, text in generated_files().items():
        Path(sys.argv[1], name).write_text(text, encoding="utf-8")

"""Read the YAML files that auditors write, with errors that name the key and the remedy."""

from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from audit.config.model import AuditConfig
from audit.errors import AuditError


class _TextLoader(yaml.BaseLoader):
    """Keeps every scalar as typed, where plain YAML reads No as false and 01234 as 668."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            problem = None
            if str(key.value) in seen:
                problem = f'the key "{key.value}" is given twice. Keep one of them'
            if key.value == "__use_yte__":
                problem = "__use_yte__ would run this file as a program. Remove it"
            if problem:
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def load_config(path: Path) -> AuditConfig:
    config = load_yaml(path, AuditConfig)
    default_output = path.absolute().parent / "reports" / path.stem
    return config.model_copy(update={"output": config.output or default_output})


def load_yaml[Model: BaseModel](path: Path, model: type[Model]) -> Model:
    """Validate a YAML file against a model. Paths in it are taken relative to the file."""
    try:
        content = yaml.load(path.read_bytes(), _TextLoader)
    except OSError as error:
        raise AuditError(f"{path} cannot be read: {error.strerror}. Check the path.") from error
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        advice = " Indent with spaces, and put quotes round text that holds any of : , ? # [ ] { }"
        advice = advice if type(error) is not yaml.MarkedYAMLError else ""
        raise AuditError(f"{path.name}, line {line}: {error.problem}.{advice}") from error
    except yaml.YAMLError as error:
        raise AuditError(f"{path.name} is not UTF-8 text. Save it again as UTF-8.") from error
    try:
        return model.model_validate(content or {}, context={"folder": path.absolute().parent})
    except ValidationError as error:
        raise AuditError(*(_explain(path, detail) for detail in error.errors())) from error


def _explain(path: Path, detail: ErrorDetails) -> str:
    # Pydantic also lists the validators and union members that it passed through.
    parts = [part for part in detail["loc"] if "[" not in str(part)]
    key = "".join(f" (item {p + 1})" if isinstance(p, int) else f".{p}" for p in parts).lstrip(". ")
    place = f"{path.name}, {key}" if key else path.name
    match detail["type"]:
        case "missing":
            return f"{place}: this key is required. Add it."
        case "value_error":
            return f"{place}: {detail['msg'].removeprefix('Value error, ')}"
        case _ if detail["input"] == "":
            return f"{place}: this is empty. Give it a value, or remove the key."
        case "model_type" | "dict_type":
            return f"{place}: this needs keys of its own, each written as key: value."
    given = f', not "{detail["input"]}"' if isinstance(detail["input"], str) else ""
    return f"{place}: {detail['msg'].replace('Input should', 'this should')}{given}."

"""The quick ways of finding a rule's code and libraries, held to the thorough ones."""

import ast
from importlib.metadata import distributions, packages_distributions, requires, version

from packaging.utils import canonicalize_name

from audit.engine import versions
from audit.engine.fingerprint import imported_names, trace_code
from audit.engine.versions import distribution_name
from audit.location import PACKAGE
from audit.runs.rules import RULES


def parsed_imports(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_no_import_is_missed():
    for path in PACKAGE.rglob("*.py"):
        source = path.read_text()
        assert set(parsed_imports(source)) <= set(imported_names(source)), path


def test_every_imported_library_is_found_by_its_own_name():
    imported = trace_code(module for rule in RULES.values() for module in rule.modules).outside
    providers = packages_distributions()
    assert {"sklearn", "pymc", "typst"} <= imported
    for name in imported & set(providers):
        assert distribution_name(name) in map(canonicalize_name, providers[name])


def test_no_analysis_is_hashed_with_a_section():
    for rule in RULES.values():
        if rule.package.startswith("audit.analyses"):
            assert not [name for name in trace_code(rule.modules).modules if ".section" in name]


def test_libraries_metadata_is_read_as_importlib_reads_it():
    names = {canonicalize_name(each.name) for each in distributions()}
    assert versions.installed_versions() == {name: version(name) for name in names}
    for name in names:
        assert versions._fields(versions._installed()[name], "Requires-Dist") == (
            requires(name) or []
        )

"""Write `workflow/rules/`, its picture and the dictionary: `python -m audit.runs.rule_files`.

A result's folder is named for a hash of its rule's inputs and settings, and commands such as
`clean` need those without starting Snakemake. So each rule is declared in Python, once.
"""

import subprocess
from functools import cache
from pathlib import Path
from typing import Final

from audit.config.settings import EVERY_SETTING
from audit.engine.declarations import Rule, Table, Zone, rules_in
from audit.engine.files import RECEIPT
from audit.location import ROOT, SNAKEFILE
from audit.runs.rules import ARTIFACTS, MAKERS, PACKAGES, RULES, rules_before

PICTURE: Final = ROOT / "docs" / "rules.svg"
DICTIONARY: Final = ROOT / "docs" / "reference" / "tables.md"
_OPENING: Final = """\
# The tables' columns

<!-- Written by python -m audit.runs.rule_files, from each table's declaration. -->

A cell is the people who share a label in each of some groups, such as Black women. Rates are
shares from 0 to 1, and an empty figure is undefined, not zero. A table about cells also has a
column for each group, and one about places a column for each name under `by`. Those are empty where
the row sums over them. The workbook has these meanings on its sheet Columns.
"""
_COLOURS: Final = {Zone.RECORDS: "#f9dcc4", Zone.RESTRICTED: "#dbe7f5", Zone.PUBLIC: "#d5edd5"}


def workflow_files() -> dict[Path, str]:
    """Give the text of each rule file, and of the Snakefile with its list of them."""
    files = {}
    for package in PACKAGES:
        source = f"{package.replace('.', '/')}/rules.py"
        head = f"# Written from {source} by python -m audit.runs.rule_files.\n"
        name = package.split(".", 2)[2].replace(".", "_")
        rules = map(_rule_text, rules_in(package))
        files[ROOT / "workflow" / "rules" / f"{name}.smk"] = "\n\n".join([head, *rules])
    includes = "".join(f'include: "{path.relative_to(ROOT).as_posix()}"\n' for path in files)
    return files | {SNAKEFILE: SNAKEFILE.read_text().partition("include: ")[0] + includes}


def data_dictionary() -> str:
    tables = [made for made in ARTIFACTS.values() if isinstance(made, Table) and made.delivered]
    lines, told = [_OPENING], dict[str, str]()
    for table in sorted(tables, key=lambda one: (one.zone is Zone.RECORDS, one.destination.name)):
        name = table.destination.as_posix().removeprefix("restricted/").removeprefix("tables/")
        lines += [f"## {name}\n", f"A row is {table.row}.\n"]
        if (twin := told.setdefault(" ".join(table.fixed_names), name)) != name:
            lines.append(f"It has the columns of `{twin}`.\n")
            continue
        lines += ["| Column | Holds |", "|---|---|"]
        for names, meaning in table.meanings.items():
            lines.append(f"| {', '.join(f'`{name}`' for name in names.split())} | {meaning} |")
        lines.append("")
    return "\n".join(lines)


def direct_edges() -> list[tuple[str, str]]:
    """Pair each rule with those that it waits for, less any that a longer path implies."""
    return [
        (before, name)
        for name, rule in RULES.items()
        for before in rules_before(rule)
        if not any(before in _upstream(other) for other in rules_before(rule))
    ]


@cache
def _upstream(name: str) -> frozenset[str]:
    direct = rules_before(RULES[name])
    return frozenset(direct).union(*map(_upstream, direct))


def _rule_text(rule: Rule) -> str:
    lines = [f"rule {rule.name}:", f'    """{rule.purpose}"""']
    if rule.requires:
        lines.append(f"\n    # Needs {rule.requires}.")
    lines.append("    input:")
    for read in rule.reads:
        place = f"{MAKERS[read.name]}/{read.file}"
        lines.append(f'        {read.name.replace(".", "_")}=audit.input("{place}"),')
    lines += [f'        receipts=audit.receipts("{rule.name}"),', "    output:"]
    for made in rule.makes:
        entry = f'{made.name.replace(".", "_")}=audit.output("{rule.name}/{made.file}"),'
        lines.append(
            f"        # and the folder {made.file}/" if made.is_folder else " " * 8 + entry
        )
    lines.append(f'        receipt=audit.output("{rule.name}/{RECEIPT}"),')
    shared = f"audit.threads({rule.threads})"
    lines += [
        "    log:",
        f'        audit.log("{rule.name}"),',
        f'    priority: audit.priority("{rule.name}")',
        f"    threads: {shared if rule.threads > 1 else 1}",
        "    resources:",
        f"        mem_mb={rule.memory_mb},",
    ]
    if settings := rule.settings.split():
        lines += ["    params:", *(" " * 8 + line for line in _settings_lines(settings))]
    lines += ["    shell:", f'        audit.command("{rule.name}")']
    return "\n".join(lines) + "\n"


def _settings_lines(settings: list[str]) -> list[str]:
    if len(left_out := [name for name in EVERY_SETTING if name not in settings]) <= 3:
        settings = [f"all{' but ' * bool(left_out)}{', '.join(left_out)}"]
    if len(settings) == 1:
        return [f'settings=audit.settings("{settings[0]}"),']
    return ["settings=audit.settings(", *(f'    "{name}",' for name in settings), "),"]


def _graph_source() -> str:
    lines = ["rankdir=LR nodesep=0.12 ranksep=0.3", 'edge [color="#777777" arrowsize=0.6]']
    lines.append(
        'node [shape=box style="filled,rounded" fontname=Helvetica fontsize=11 height=0.3]'
    )
    for name, rule in RULES.items():
        zones = {made.zone for made in rule.makes}
        zone = next(zone for zone in (Zone.PUBLIC, Zone.RECORDS, Zone.RESTRICTED) if zone in zones)
        lines.append(f'{name} [fillcolor="{_COLOURS[zone]}"]')
    lines += [f"{before} -> {after}" for before, after in direct_edges()]
    return "digraph rules {\n" + "\n".join(lines) + "\n}\n"


def main() -> None:
    files = workflow_files()
    for path in (ROOT / "workflow" / "rules").glob("*.smk"):
        path.unlink()
    for path, text in (files | {DICTIONARY: data_dictionary()}).items():
        path.write_text(text, encoding="utf-8")
    subprocess.run(["dot", "-Tsvg", "-o", PICTURE], input=_graph_source(), text=True, check=True)


if __name__ == "__main__":
    main()

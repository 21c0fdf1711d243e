"""Small audits written out as files, and read as the workflow reads them."""

import textwrap

import pytest

from audit.analyses.intake.population import read_population
from audit.analyses.intake.taxonomy import count_left_out, map_taxonomy
from audit.config.loading import load_config
from audit.errors import AuditError

DEFAULTS = {
    "name": "Test",
    "applicants": "export.csv",
    "groups": "{race: Race}",
    "stages": "{screen: {column: Result, passed: [Pass], failed: [Fail]}}",
}


def write_audit(folder, export, files=None, **settings):
    """Write an export, other files, and a config whose top-level values are given as YAML."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in {"export.csv": export, **(files or {})}.items():
        (folder / name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    lines = [f"{key}: {value}\n" for key, value in (DEFAULTS | settings).items()]
    (folder / "audit.yaml").write_text("".join(lines), encoding="utf-8")
    return folder / "audit.yaml"


class Read:
    def __init__(self, folder, export, files=None, **settings):
        config = load_config(write_audit(folder, export, files, **settings))
        found = read_population(config)
        self.people, self.outcomes, self.scores = found.people, found.outcomes, found.scores
        self.account, self.scope = found.reconciliation, found.scope
        self.cells, self.taxonomy, self.recodings = map_taxonomy(
            found.answers,
            found.people["people"],
            config.group_rules,
            config.all_views,
            config.reference,
        )
        self.left_out = count_left_out(found.left_answers, config.group_rules, self.taxonomy)

    def __getitem__(self, name):
        frame = next(f for f in (self.cells, self.outcomes, self.people) if name in f)
        return frame[name].tolist()

    @property
    def excluded(self):
        return [exclusion.rows for exclusion in self.account.exclusions]


def refusal(folder, export, files=None, **settings):
    with pytest.raises(AuditError) as raised:
        Read(folder, export, files, **settings)
    return str(raised.value)

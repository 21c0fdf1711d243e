import re
import shlex
from pathlib import Path

import pandas as pd

from tests.support import hiring_audit

CHECKOUT = Path(__file__).parents[3]


def test_the_tutorial_goes_from_an_export_to_a_met_action(tmp_path):
    tutorial = (CHECKOUT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    config, printed = tmp_path / "audit.yaml", ""
    memo = tmp_path / "reports/audit/restricted/memo.html"
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", tutorial, re.DOTALL):
        if kind == "yaml" and block.startswith("actions:\n"):
            (tmp_path / "actions.yaml").write_text(block)
        elif kind == "yaml":
            keys = tuple(re.findall(r"^\w+:", f"{block}pooling:", re.MULTILINE))
            kept = [line for line in config.read_text().splitlines() if not line.startswith(keys)]
            config.write_text("\n".join([*kept, f"{block}pooling: off\n"]))
        elif kind == "text":
            seen = printed + config.read_text() + (memo.read_text() if memo.exists() else "")
            assert [line for line in block.splitlines() if line not in seen] == []
        else:
            for command in block.splitlines():
                done = hiring_audit(*shlex.split(command)[1:], cwd=tmp_path)
                printed = done.stdout
                assert done.returncode == 0, printed

    output = tmp_path / "reports" / "audit"
    reports = re.findall(r"`((?:public|restricted)/\S+)`", tutorial)
    assert [(output / report).stat().st_size > 0 for report in reports] == [True] * 8
    rates = pd.read_csv(output / "restricted/tables/rates.csv")
    black = "race == 'Black or African American' and stage == 'review'"
    assert (
        rates.query(f"{black} and view == 'race' and metric == 'selection'")["impact_ratio"].item()
        > 0.8
    )
    findings = pd.read_csv(output / "restricted/tables/findings.csv")
    assert len(findings.query(f"{black} and gender == 'Female'"))

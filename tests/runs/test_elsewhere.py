"""The same workflow through a cluster executor, and inside someone else's workflow."""

import shutil

from audit.runs.plan import Plan
from tests.runs import tiny

SUBMIT = """\
#!/bin/sh
sh "$1" > /dev/null 2>&1 &
echo $! | tee -a "$(dirname "$0")/submitted"
"""

PARENT = """\
from audit.location import SNAKEFILE


module hiring:
    snakefile:
        str(SNAKEFILE)
    config:
        {"audit_file": "audit.yaml"}


use rule * from hiring as hiring_*


rule copy_findings:
    input:
        hiring.audit.artifact("findings"),
    output:
        "my_findings.json",
    shell:
        "cp {input:q} {output:q}"
"""


def test_a_cluster_gives_the_tables_of_a_local_run(config, tmp_path):
    config = config.parent.rename(tmp_path / "Zoë's $HOME {1}") / config.name
    before, plan = tiny.reports(config), Plan(config)
    shutil.rmtree(plan.output)
    # Each cluster job starts Snakemake again, so most of the rules share one.
    groups = [f"{rule}=rest" for rule in plan.steps if rule not in ("ingest", "render_brief")]
    submit = tmp_path / "submit"
    submit.write_text(SUBMIT)
    submit.chmod(0o700)
    options = ["--executor", "cluster-generic", "--cluster-generic-submit-cmd", submit]
    options += ["--groups", *groups]
    ended = tiny.run(config, *options, "--jobs", "3", "--seconds-between-status-checks", "1")
    assert ended.status == 0, ended.text
    assert len((tmp_path / "submitted").read_text().split()) == 3
    assert tiny.reports(config) == before


def test_another_workflow_can_use_the_audit_as_a_module(config):
    before, folder = tiny.reports(config), config.parent
    shutil.rmtree(Plan(config).steps["render_brief"].folder)
    shutil.rmtree(folder / "out/public")
    (folder / "Snakefile").write_text(PARENT)
    ended = tiny.snakemake(
        "copy_findings", "hiring_publish", "-c1", cwd=folder, snakefile="Snakefile"
    )
    assert ended.status == 0, ended.text
    assert tiny.reports(config) == before
    copied = (folder / "my_findings.json").read_bytes()
    assert copied == (folder / "out/restricted/findings.json").read_bytes()

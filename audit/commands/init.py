"""Draft a config from an export, or write out the demo or a sample export."""

import shlex
from pathlib import Path

from audit.analyses.intake.drafting.columns import GUESS, UNPLACED, UNUSED
from audit.analyses.intake.drafting.draft import draft_config
from audit.demo.files import copy_demo
from audit.demo.samples import employer
from audit.demo.samples.vendors import write_sample
from audit.errors import AuditError


def run(
    exports: list[Path],
    demographics: Path | None = None,
    output: Path | None = None,
    demo: bool = False,
    sample: str | None = None,
    next_quarter: bool = False,
) -> None:
    if next_quarter and not sample:
        raise AuditError("--next-quarter goes with --sample.")
    try:
        if exports:
            _write_draft(exports, demographics, output or Path("audit.yaml"))
        elif sample and next_quarter:
            later = write_sample(sample, output or Path(), employer.next_quarter(), "next-")
            print(f"Wrote the simulated employer's next quarter: {', '.join(map(str, later))}.")
        elif sample:
            files = [shlex.quote(str(file)) for file in write_sample(sample, output or Path())]
            print(
                "Wrote a simulated export. Next: hiring-audit init "
                f"{' --demographics '.join(files)}"
            )
        else:
            config = copy_demo(output or Path())
            print(f"Wrote the simulated demo. Next: hiring-audit run {shlex.quote(str(config))}")
    except OSError as error:
        raise AuditError(
            f"{error.filename} cannot be written: {error.strerror}. Choose another with --output."
        ) from error


def _write_draft(exports: list[Path], demographics: Path | None, config: Path) -> None:
    config = config / "audit.yaml" if config.is_dir() else config
    if config.exists():
        raise AuditError(f"{config} exists already. Choose another name with --output.")
    draft = draft_config(exports, demographics, config.parent)
    config.parent.mkdir(parents=True, exist_ok=True)
    config.write_text(draft, encoding="utf-8")
    print(f"Wrote {config}. Open it and confirm each line marked GUESS ({draft.count(GUESS)}).")
    if UNPLACED in draft:
        print("Some values are marked NOT PLACED. The audit stops until you have placed each.")
    for line in (line for line in draft.splitlines() if UNUSED in line):
        print(f"Not used{line.partition(UNUSED)[2]}")
    print(f"Next: hiring-audit check {shlex.quote(str(config))}")

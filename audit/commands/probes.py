"""Write the records for the vendor's system to score, and on request have a command score them."""

import os
import re
import tempfile
from functools import partial
from pathlib import Path
from typing import Final

from audit.analyses.intake.population import read_population
from audit.analyses.intake.taxonomy import map_taxonomy
from audit.analyses.screener.external.design import Probes, design_probes
from audit.analyses.screener.external.key import START_AGAIN, ProbeKey, read_key
from audit.analyses.screener.external.marking import FeatureMarker, Loader
from audit.analyses.screener.external.returned import SCORE, TOKEN
from audit.analyses.screener.model.applications import decided_applications
from audit.commands.score_with import score_files, split_command
from audit.config.loading import load_config
from audit.config.model import AuditConfig
from audit.documents.formats import count, plural
from audit.engine.spreadsheets import defuse
from audit.errors import AuditError
from audit.masking.texts import Masker, name_finder, usual_name_columns

DEFAULT_BUDGET: Final = 250_000
# The system must read what it read before, so only text that could call something is marked:
# "-5" and "- Led a team" go as they are.
_COULD_RUN: Final = re.compile(r"[=@＝＠]|[+\-＋－][^\n]*?(?:\w\(|\|[^\n]*!)")


def run(
    config: Path,
    score_with: str | None = None,
    budget: int | None = None,
    dry_run: bool = False,
    download_model: bool = False,
) -> None:
    audit = load_config(config)
    settings = audit.screener
    if not (settings and settings.key and settings.scores):
        raise AuditError(
            f"{config.name}: probes are for a screener with model: external, such as\nscreener:\n"
            f"  stage: {audit.stage_names[0]}\n  model: external\n  features: [COLUMN, COLUMN]"
        )
    command = None if score_with is None else split_command(score_with)
    to_send = settings.key.parent / "to-send"
    os.umask(0o077)
    load = partial(
        name_finder, section="screener", home=config.absolute().parent, download=download_model
    )
    # Counting the rows should take no model, and no time.
    key, probes = _plan(audit, settings.key, to_send, budget, None if dry_run else load)
    if dry_run:
        print("Nothing was written or scored.")
        return
    if probes:
        _write(probes, settings.key, to_send, settings.scores)
    if command:
        score_files(key, command, to_send, settings.scores, audit)
    else:
        print(
            f"\n1. Send the files in {to_send}. Look through one first.\n"
            f"2. Keep {settings.key.name} from the vendor, and back it up.\n"
            f"3. Save what comes back in {settings.scores}, with the columns {TOKEN} and {SCORE}."
        )


def _plan(
    audit: AuditConfig, key_file: Path, to_send: Path, budget: int | None, load: Loader | None
) -> tuple[ProbeKey, Probes | None]:
    """Give the key, and the probes too if they are still to be written."""
    assert audit.screener
    usual = usual_name_columns(audit.screener, [])
    population = read_population(audit, audit.screener.name_columns, usual)
    decided = decided_applications(
        audit, population.people, population.outcomes, population.features
    )
    if decided.ids.empty:
        raise AuditError(f"Nobody got a decision at {audit.screener.stage}. Check screener.stage.")
    if TOKEN in map(str.lower, audit.screener.columns):
        raise AuditError(
            f'A feature is called "{TOKEN}", as the probes\' own column is. Rename it.'
        )
    if key_file.exists():
        key = read_key(key_file)
        key.require_match(audit.screener, decided)
        if budget is not None and sum(map(len, key.files().values())) > budget:
            raise AuditError(
                f"The probes already written pass that budget. Drop it, or {START_AGAIN}."
            )
        print(f"The probes are already written, and are kept. {_describe(key)}")
        if key.format_version == 1:
            print(f"They hold the text as it is, names and all. To have it masked, {START_AGAIN}.")
        return key, None
    if to_send.exists():
        raise AuditError(f"{to_send} exists without {key_file.name}. Restore it, or {START_AGAIN}.")
    sizes = population.people["people"]
    cells, _, _ = map_taxonomy(population.answers, sizes, audit.group_rules, audit.all_views, {})
    most_rows = DEFAULT_BUDGET if budget is None else budget
    masker = Masker.of(audit, audit.screener, population.people, cells, population.extra)
    marker = FeatureMarker(audit.screener, decided, masker, load) if load else None
    drawn_by = cells.iloc[decided.records["row"]]
    probes = design_probes(audit, decided, drawn_by, most_rows, marker or (lambda rows: rows))
    print(_describe(probes.key), flush=True)
    if marker:
        print(marker.describe(probes.masked), flush=True)
    return probes.key, probes


def _describe(key: ProbeKey) -> str:
    files, drawn, everyone = key.files(), len(key.ids), sum(key.stands_for)
    rows, repeats = sum(map(len, files.values())), sum(map(bool, key.repeats))
    text = (
        f"{plural(rows, 'row')} to score, in {plural(len(files), 'file')}: {count(drawn)} "
        f"originals, {count(repeats)} repeats, and {count(rows - drawn - repeats)} ablations and "
        "swaps."
    )
    if drawn < everyone:
        text += (
            f"\nTo keep to the budget, these are a sample within cells of the {count(everyone)} "
            "applications. Only they can reach the re-review list. A larger --budget sends more."
        )
    return text


def _write(probes: Probes, key_file: Path, to_send: Path, returned: Path) -> None:
    """Make the files aside, so that none can be sent without its key being in place."""
    rows = probes.rows.map(_as_sent, na_action="ignore").rename(columns=_as_sent)
    try:
        key_file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".writing-", dir=key_file.parent) as scratch:
            (files := Path(scratch, to_send.name)).mkdir()
            for name, tokens in probes.key.files().items():
                rows.loc[tokens].to_csv(files / name, index_label=TOKEN)
            (key := Path(scratch, "key")).write_text(probes.key.model_dump_json(), "utf-8")
            key.rename(key_file)
            files.rename(to_send)
        if not returned.suffix:
            returned.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise AuditError(
            f"The probes cannot be written to {key_file.parent}: {error.strerror}. "
            "Set screener.scores to a place that you can write to."
        ) from error


def _as_sent(text: str) -> str:
    return defuse(text) if _COULD_RUN.match(text) else text

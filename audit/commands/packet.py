"""Draw the blinded review packet, or its next wave."""

import errno
import os
from pathlib import Path
from typing import Final

import pandas as pd

from audit.analyses.labels.key import PacketKey, read_key, text_digest
from audit.analyses.labels.packet import planning
from audit.analyses.labels.packet.folder import returned_folder, sheets_folder, write_wave
from audit.analyses.labels.packet.recording import record_wave
from audit.analyses.labels.packet.sampling import deal, make_tokens
from audit.analyses.labels.reviews import refuse_if_replaced
from audit.analyses.labels.rubric import read_rubric
from audit.commands.packet_cases import Candidates, blind, read_candidates
from audit.commands.packet_outlook import describe_outlook
from audit.config.labels import Packet
from audit.config.loading import load_config
from audit.config.model import AuditConfig
from audit.errors import AuditError
from audit.masking.names import NoNameModelError

_MOST_CASES: Final = 50_000
_SMALLEST_BUDGET: Final = 30


def run(
    config: Path, budget: int | None = None, preview: bool = False, download_model: bool = False
) -> None:
    audit, home = load_config(config), config.absolute().parent
    packet, rubric = _settings(audit, config)
    assert audit.qualification
    assert audit.output
    key_file = audit.packet_key or home / "review" / "key.json"
    refuse_if_replaced([key_file], audit.output)
    key = read_key(key_file) if key_file.exists() else None
    budget = _budget(budget, packet, key)
    to_send = sheets_folder(key_file, len(key.waves) + 1 if key else 1)
    _refuse_overwriting(key_file, key, to_send, budget)
    if key:
        _refuse_changed_terms(key, audit.qualification.stage, packet, rubric)
    candidates = read_candidates(audit, packet, rubric, key_file if key else None)
    plan = _plan(candidates, packet, key, budget, audit.seed)
    outlook = describe_outlook(plan, budget, min(packet.reviews_each, len(packet.reviewers)))
    print(f"{outlook}\n", flush=True)
    try:
        blinded = blind(candidates, plan.drawn, packet, home, download_model)
    except NoNameModelError:
        if not preview:
            raise
        print("Nothing was written. To see what the sheets' words tell too, add --download-model.")
        return
    print(blinded.report)
    if preview:
        print("\nNothing was written. To draw, run this again without --preview.")
        return

    ids, shown = candidates.applicants.people["id"], candidates.shown
    tokens = make_tokens(ids.iloc[plan.drawn], pd.concat([ids, shown], axis=1), audit.seed)
    cases = blinded.cases
    key = record_wave(
        key,
        plan,
        shown.iloc[plan.drawn].set_axis(tokens),
        blinded.figures,
        stage=audit.qualification.stage,
        seed=key.seed if key else audit.seed,
        per_cell=key.per_cell if key else None if budget else packet.per_cell,
        budget=budget,
        names_removed=packet.find_names and (key is None or key.names_removed),
        reviewers=packet.reviewers,
        rubric_sha256=text_digest(rubric),
    )
    hands = deal(tokens, packet.reviewers, packet.reviews_each)
    _write(
        key_file, key, {name: cases.set_axis(tokens).loc[h] for name, h in hands.items()}, rubric
    )
    print(f"\n{_next_steps(config, key_file, key)}")


def _settings(audit: AuditConfig, config: Path) -> tuple[Packet, str]:
    labels = audit.qualification
    if not (labels and labels.packet and labels.rubric):
        raise AuditError(
            f"{config.name}: a packet needs a stage, a rubric and the columns to show, such as\n"
            f"qualification:\n  stage: {audit.stage_names[0]}\n  rubric: rubric.md\n"
            "  packet: {show: [Resume Text], reviewers: [Reviewer A, Reviewer B]}"
        )
    if not (rubric := read_rubric(labels.rubric)):
        raise AuditError(
            f"qualification.rubric: {labels.rubric.name} holds no plain text to put in the sheets. "
            "Save the rubric as a .txt or .md file."
        )
    return labels.packet, rubric


def _budget(given: int | None, packet: Packet, key: PacketKey | None) -> int | None:
    """The command's comes first. Otherwise one that was raised, in the key or the config, holds."""
    if given is None:
        given = max(packet.budget or 0, (key and key.budget) or 0) or None
    if given is not None and given < _SMALLEST_BUDGET:
        raise AuditError(
            f"A budget of {given:,} applications is too small to estimate a rate. "
            f"Give at least {_SMALLEST_BUDGET}."
        )
    return given


def _refuse_overwriting(
    key_file: Path, key: PacketKey | None, to_send: Path, budget: int | None
) -> None:
    if key and len(key.tokens) >= (budget or 0):
        raise AuditError(
            f"{key_file} holds {len(key.tokens):,} applications already, and a packet is never "
            "overwritten: returned sheets are useless without their key. To add a wave, give a "
            "larger --budget, with --preview to see what it would settle. To start again, move "
            "the folder away."
        )
    if to_send.exists():
        raise AuditError(
            f"{to_send} exists, and sheets are never overwritten. Restore the key that was "
            "written with them or, if they were never sent, move them away."
        )


def _refuse_changed_terms(key: PacketKey, stage: str, packet: Packet, rubric: str) -> None:
    same = {
        "stage": stage == key.stage,
        "rubric": text_digest(rubric) == key.rubric_sha256,
        "packet.show": list(dict.fromkeys(packet.show)) == key.shown,
    }
    if changed := [name for name, is_same in same.items() if not is_same]:
        raise AuditError(
            f"qualification.{changed[0]} has changed since the first wave, so new verdicts would "
            "not mean the same. Restore it, or move the packet's folder away and start again."
        )


def _plan(
    candidates: Candidates, packet: Packet, key: PacketKey | None, budget: int | None, seed: int
) -> planning.WavePlan:
    if not budget:
        plan = planning.plan_even_draw(candidates.applicants, packet.per_cell, seed)
    elif key:
        plan = planning.plan_next_wave(candidates.applicants, key, budget, packet.waves)
    else:
        plan = planning.plan_first_wave(candidates.applicants, budget, packet.waves, seed)
    if not len(plan.drawn):
        raise AuditError(
            "There is no further wave to draw: everyone with a decision has been drawn, or those "
            "left had one outcome, which their sheet would give away. Run the audit."
        )
    if len(plan.drawn) > _MOST_CASES:
        raise AuditError(
            f"The sheets would hold {len(plan.drawn):,} applications, and the limit is "
            f"{_MOST_CASES:,}. Lower the budget or qualification.packet.per_cell."
        )
    return plan


def _write(key_file: Path, key: PacketKey, hands: dict[str, pd.DataFrame], rubric: str) -> None:
    try:
        write_wave(key_file, key, hands, rubric)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise OSError(error.errno, error.strerror, str(key_file.parent)) from error
        raise AuditError(
            f"The packet cannot be written to {key_file.parent}: {error.strerror}. "
            "Set qualification.key to a path in a folder that you can write to."
        ) from error


def _next_steps(config: Path, key_file: Path, key: PacketKey) -> str:
    home, returned = config.absolute().parent, returned_folder(key_file)
    redraw = (
        f" To mask more before you send any, move them and {key_file.name} away and draw again."
    )
    redraw *= len(key.waves) == 1
    steps = (
        f"1. Look through the sheets in {sheets_folder(key_file, len(key.waves))}.{redraw}\n"
        f"2. Send each reviewer their own sheet. Keep {key_file.name} from them, and back it up"
        f"{' again' * (len(key.waves) > 1)}.\n"
        f"3. Save the filled-in sheets in {returned}, and have these lines under qualification in "
        f"{config.name}:\n\n"
        f"  key: {os.path.relpath(key_file, home)}\n  reviews: {os.path.relpath(returned, home)}"
    )
    if len(key.tokens) < min(key.budget or 0, key.population):
        steps += f"\n\n4. Run `hiring-audit packet {config}` again for the next wave."
    return steps

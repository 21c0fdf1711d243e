"""What reaches the terminal during a run: a line a rule, and the progress of slow ones."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Final

from snakemake.logging import logger

from audit.engine.problems import PROGRESS

_STOCK: Final = ("Exiting because a job execution failed", "At least one job did not complete")
# The store needs none of Snakemake's metadata, so its absence is no fault.
_NEEDLESS: Final = (
    "Assuming unrestricted shared filesystem",
    "jobs have missing provenance",
    "Missing metadata for file",
)
EVERY_SECONDS: Final = 10


def hide_needless_notices() -> None:
    logger.addFilter(lambda record: not any(words in str(record.msg) for words in _NEEDLESS))


class Console(logging.Handler):
    """Only shortens: if the log's events change, Snakemake's own output shows instead."""

    def __init__(self, describe: Callable[[str], str | None], brief: bool) -> None:
        """`describe` gives a rule's purpose, or nothing if the rule is not really run."""
        super().__init__()
        self.describe = describe
        self.brief = brief
        self.started = False
        self.errors: list[str] = []
        self._begun = 0
        self._total = "?"
        for handler in logger.handlers:
            if brief and handler.name == "DefaultStreamHandler":
                handler.addFilter(self._shorten)
        logger.addHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        event, facts, text = getattr(record, "event", None), vars(record), str(record.msg)
        if event == "workflow_started":
            self.started = True
        elif event == "run_info":
            self._total = facts.get("stats", {}).get("total", "?")
        elif event == "job_error":
            self.errors.append(f"The rule {facts.get('rule_name', '')} failed.")
        elif record.levelno >= logging.ERROR and not any(words in text for words in _STOCK):
            self.errors.append(text)

    def _shorten(self, record: logging.LogRecord) -> logging.LogRecord | bool:
        event = getattr(record, "event", None)
        if event == "job_info" and (rule := vars(record).get("rule_name")):
            if (purpose := self.describe(rule)) is None:
                return False
            self._begun += 1
            line = f"[{self._begun:2}/{self._total}] {rule}: {purpose}"
            return logging.makeLogRecord({"msg": line})
        if not self.started:
            return event != "workflow_started"
        # Errors wait for the ending, which shows them unless a job explains itself.
        return record.levelno == logging.WARNING


class SlowRules:
    def __init__(self, jobs: Path) -> None:
        self._jobs = jobs
        self._began: dict[Path, float] = {}
        self._told: dict[Path, int] = {}

    def watch(self) -> None:
        threading.Thread(target=self._show, daemon=True).start()

    def lines(self, now: float) -> list[str]:
        """Give a line for each running rule that has taken another ten seconds."""
        lines = []
        for file in self._jobs.glob(f"*{PROGRESS}"):
            seconds = int(now - self._began.setdefault(file, now))
            if seconds >= self._told.get(file, 0) + EVERY_SECONDS:
                self._told[file] = seconds
                with suppress(OSError):
                    doing = file.read_text(encoding="utf-8") or "still working"
                    lines.append(f"        {file.stem.rpartition('-')[0]}, {seconds} s: {doing}")
        return lines

    def _show(self) -> None:
        while True:
            time.sleep(0.5)
            for line in self.lines(time.monotonic()):
                os.write(sys.stderr.fileno(), f"{line}\n".encode())

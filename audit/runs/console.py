"""Follow Snakemake's log, and cut what reaches the terminal to a line a rule."""

import logging
from collections.abc import Callable
from typing import Final

from snakemake.logging import logger

_STOCK: Final = ("Exiting because a job execution failed", "At least one job did not complete")
# The store needs none of Snakemake's metadata, so its absence is no fault.
_NEEDLESS: Final = (
    "Assuming unrestricted shared filesystem",
    "jobs have missing provenance",
    "Missing metadata for file",
)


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

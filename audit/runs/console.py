"""Follow Snakemake's log, and cut what reaches the terminal to a line a rule."""

import logging
import threading
from collections.abc import Callable
from typing import Final

from snakemake.logging import logger
from snakemake_interface_logger_plugins.common import LogEvent

_STOCK: Final = ("Exiting because a job execution failed", "At least one job did not complete")
# The store needs none of Snakemake's metadata, so its absence is no fault.
_NEEDLESS: Final = ("Assuming unrestricted shared filesystem", "jobs have missing provenance")


def hide_needless_notices() -> None:
    logger.addFilter(lambda record: not any(words in str(record.msg) for words in _NEEDLESS))


class Console(logging.Handler):
    """Notes how the run goes. Snakemake's log file still gets every message."""

    def __init__(self, describe: Callable[[str], str], brief: bool) -> None:
        super().__init__()
        self.describe = describe
        self.brief = brief
        self.started = False
        self.finished = False
        self.stopped = False
        self.errors: list[str] = []
        self._begun = 0
        self._total = 0
        for handler in logger.handlers:
            if brief and handler.name == "DefaultStreamHandler":
                handler.addFilter(self._shorten)
        logger.addHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        event, facts, text = getattr(record, "event", None), vars(record), str(record.msg)
        if event == LogEvent.WORKFLOW_STARTED:
            self.started = True
        elif event == LogEvent.RUN_INFO:
            self._total = facts["stats"]["total"]
        elif event == LogEvent.PROGRESS:
            self.finished = facts["done"] == facts["total"]
            if self.finished and self.brief:
                _cancel_timers()
        elif event == LogEvent.JOB_ERROR:
            logs = "".join(f"\nLog: {log}" for log in facts["log"])
            self.errors.append(
                f"The rule {facts['rule_name']} failed. {facts['rule_msg'] or ''}{logs}"
            )
        elif record.levelno >= logging.ERROR and not any(words in text for words in _STOCK):
            self.errors.append(text)
        elif text.startswith("Nothing to be done"):
            self.finished = True
        elif text.startswith(("Terminating processes", "Will exit after")):
            self.stopped = True

    def _shorten(self, record: logging.LogRecord) -> logging.LogRecord | bool:
        event = getattr(record, "event", None)
        if event == LogEvent.JOB_INFO:
            self._begun += 1
            rule = vars(record)["rule_name"]
            line = f"[{self._begun:2}/{self._total}] {rule}: {self.describe(rule)}"
            return logging.makeLogRecord({"msg": line})
        if not self.started:
            return bool(event != LogEvent.WORKFLOW_STARTED)
        # Errors wait for the ending, which shows them unless a job explains itself.
        return record.levelno == logging.WARNING


def _cancel_timers() -> None:
    """Spare a finished run the second that Snakemake's rate limiter would keep it waiting."""
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.cancel()

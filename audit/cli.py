"""The `hiring-audit` command."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Buffer
from importlib import import_module
from pathlib import Path
from typing import TextIO

from audit.engine.problems import is_full, no_space
from audit.errors import AuditError
from audit.location import refuse_windows


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        from audit.engine.fingerprint import source_digest

        print(f"hiring-audit {version('hiring-audit')}, source {source_digest()[:12]}")
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="hiring-audit", description="Find the intersections that a hiring screen harms."
    )
    parser.add_argument(
        "--version", action=_Version, nargs=0, default=argparse.SUPPRESS, help="name this copy"
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *paths: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        for path in paths:
            added.add_argument(path, type=Path, metavar=path.upper())
        return added

    init = command("init", "Draft a config from an export, or write out the demo.")
    source = init.add_mutually_exclusive_group(required=True)
    source.add_argument("exports", type=Path, nargs="*", default=[], metavar="EXPORT")
    source.add_argument("--demo", action="store_true", help="write the simulated demo's files")
    source.add_argument(
        "--sample", metavar="SYSTEM", help="write a simulated export from a system such as workday"
    )
    init.add_argument(
        "--next-quarter", action="store_true", help="with --sample, the quarter after a repair"
    )
    init.add_argument("--demographics", type=Path, help="a second file, with the group columns")
    init.add_argument(
        "-o", "--output", type=Path, help="the draft (default: audit.yaml), or the files' folder"
    )
    command("check", "Check a config and its data, and show the cell sizes.", "config")
    packet = command("packet", "Draw the blinded review packet, or its next wave.", "config")
    packet.add_argument("--budget", type=int, metavar="N", help="applications to review in all")
    packet.add_argument(
        "--preview",
        action="store_true",
        help="show the precision and the telling words; write nothing",
    )
    probes = command("probes", "Write the records for a vendor's system to score.", "config")
    for masking in (packet, probes):
        masking.add_argument(
            "--download-model", action="store_true", help="fetch the model that finds names, once"
        )
    probes.add_argument("--dry-run", action="store_true", help="only say how many rows it takes")
    probes.add_argument(
        "--budget", type=int, metavar="ROWS", help="the most rows to send (default: 250000)"
    )
    probes.add_argument(
        "--score-with", metavar="COMMAND", help="score each file, as COMMAND IN.csv OUT.csv"
    )
    run = command("run", "Run the audit, or some of its rules.", "config")
    run.add_argument("options", nargs=argparse.REMAINDER, help="rule names and Snakemake options")
    archive = command("archive", "Keep the latest run in a new folder.", "config", "destination")
    archive.add_argument("--records", action="store_true", help="include row-level data")
    verify = command("verify", "Check that an archive is whole and unchanged.", "archive")
    verify.add_argument("--rerun", action="store_true", help="repeat the audit and compare")
    verify.add_argument("--inputs", type=Path, help="the folder that holds the audit's input files")
    verify.add_argument(
        "--trust",
        type=Path,
        metavar="CONFIG",
        help="your own config, whose trust settings the repeat may use",
    )
    command("diff", "Say what changed between two archives or output folders.", "before", "after")
    clean = command("clean", "Delete cached data that the latest run does not use.", "config")
    clean.add_argument(
        "--earlier-runs", action="store_true", help="also delete the kept reports of earlier runs"
    )
    return parser


class _Outlet(io.FileIO):
    """Drops what is written once a reader such as head has had enough, so that the work goes on."""

    def write(self, data: Buffer, /) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return memoryview(data).nbytes
        except OSError:
            # Python would try again as it exits, and end with a traceback.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            raise


def _outlasting_its_reader(stream: TextIO) -> TextIO:
    """Snakemake catches and prints every error, so a closed pipe must never become one."""
    if not stream or stream not in (sys.__stdout__, sys.__stderr__):
        return stream
    buffer = io.BufferedWriter(_Outlet(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(buffer, stream.encoding, stream.errors, line_buffering=True)


def main() -> None:
    sys.stdout, sys.stderr = map(_outlasting_its_reader, (sys.stdout, sys.stderr))
    arguments = vars(build_parser().parse_args())
    try:
        refuse_windows()
        import_module(f"audit.commands.{arguments.pop('command')}").run(**arguments)
    except OSError as error:
        # On a full disk, Python says only that it finds no usable temporary folder.
        if error.errno not in (errno.ENOSPC, errno.EDQUOT) and not is_full(Path()):
            raise
        sys.exit(no_space(Path(error.filename or ".").absolute()))
    except AuditError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()

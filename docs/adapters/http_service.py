"""Score probes with an HTTP service that takes one application as JSON and returns its score.

    hiring-audit probes audit.yaml --score-with 'python http_service.py URL'

A key in SCREENER_API_KEY is sent as a bearer token. Change `score` to suit the vendor's service.
"""

import argparse
import csv
import hashlib
import json
import math
import os
import ssl
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from email.utils import mktime_tz, parsedate_tz
from http.client import HTTPException
from pathlib import Path
from time import time
from urllib.error import HTTPError
from urllib.request import Request, urlopen

AT_ONCE, TRIES, TIMEOUT_SECONDS, LONGEST_WAIT_SECONDS = 4, 6, 120, 900
# Services report an overload with many codes from 500 up. 501 and 505 will never succeed.
TRY_AGAIN = {408, 425, 429, *range(500, 600)} - {501, 505}
# A reply that was cut off is short of its stated length, or is not whole JSON.
DROPPED = (ConnectionError, TimeoutError, ssl.SSLEOFError, HTTPException, json.JSONDecodeError)
stopping = threading.Event()


def post(url, body):
    """Give the service's reply. Ask again if it is overloaded, or the connection drops."""
    request = Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})
    if key := os.environ.get("SCREENER_API_KEY"):
        request.add_unredirected_header("Authorization", f"Bearer {key}")
    for attempt in range(1, TRIES + 1):
        try:
            with urlopen(request, timeout=TIMEOUT_SECONDS) as response:
                return json.loads(response.read().decode("utf-8-sig", "replace"))
        except (OSError, *DROPPED) as error:
            wait = seconds_to_wait(error, usual=2 ** (attempt - 1))
            if wait is None or attempt == TRIES:
                raise
            if wait > LONGEST_WAIT_SECONDS:
                raise OSError(f"the service asks for a wait of {wait / 60:.0f} minutes") from error
            if wait >= 4:
                print(f"Waiting {wait:.0f} seconds to ask again ({error}).", flush=True)
            if stopping.wait(wait):
                raise
    return None


def seconds_to_wait(error, usual):
    """Give None for a failure that asking again cannot mend."""
    if not isinstance(error, HTTPError):
        causes = error, getattr(error, "reason", None)
        return usual if any(isinstance(cause, DROPPED) for cause in causes) else None
    if error.code not in TRY_AGAIN:
        return None
    # Retry-After is a number of seconds, or a date by the service's own clock.
    asked = error.headers.get("Retry-After", "").strip()
    if asked.replace(".", "", 1).isdecimal():
        return float(asked)
    if until := parsedate_tz(asked):
        now = parsedate_tz(error.headers.get("Date", ""))
        return max(0, mktime_tz(until) - (mktime_tz(now) if now else time()))
    return usual


def score_file(source, target, score, settings=()):
    """Call `score` with each row's features, as text. A row that fails stops the file.

    Until the file is whole, its finished rows are kept in a hidden file beside it. They are used
    again only with the same `settings`, so that one file never mixes two systems' scores.
    """
    source = Path(source)
    csv.field_size_limit(2**31 - 1)
    with source.open(newline="", encoding="utf-8-sig") as file:
        rows = {row.pop("token"): row for row in csv.DictReader(file)}
    work = hashlib.sha256(json.dumps([rows, settings]).encode()).hexdigest()[:16]
    kept = source.with_name(f".{source.stem}-{work}.scored")
    # Whatever follows the last line break was being written when the program was killed.
    lines = kept.read_text("utf-8").split("\n")[:-1] if kept.exists() else []
    scores, failures = dict(map(json.loads, lines)), []
    kept.write_text("".join(f"{line}\n" for line in lines), "utf-8")

    def score_row(number, token):
        if token in scores or stopping.is_set():
            return
        try:
            scores[token] = as_score(score(rows[token]))
        except Exception as error:
            failures.append(f"row {number} (token {token}). {type(error).__name__}: {error}")
            stopping.set()
        else:
            with writing, kept.open("a", encoding="utf-8") as file:
                file.write(json.dumps([token, scores[token]]) + "\n")

    writing = threading.Lock()
    stopping.clear()
    with ThreadPoolExecutor(AT_ONCE) as pool:
        try:
            list(pool.map(score_row, range(2, len(rows) + 2), rows))
        except KeyboardInterrupt:
            sys.exit(130)
        finally:
            stopping.set()
    if failures:
        sys.exit(
            f"No score came back for {source.name}, {failures[0]}\n"
            f"{len(scores):,} of its {len(rows):,} rows are scored, and will not be sent again."
        )
    with Path(target).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("token", "score"), *((t, scores[t]) for t in rows)])
    kept.unlink()


def as_score(answer):
    if answer is None or isinstance(answer, bool) or not math.isfinite(float(answer)):
        raise ValueError(f"the score is {answer!r}, which is not a number")
    return float(answer)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("url", "source", "target"):
        parser.add_argument(name)
    given = parser.parse_args()

    def score(application):
        reply = post(given.url, application)
        # A service that fails may still fill in the score, usually with zero.
        if reply.get("error") or "score" not in reply:
            raise ValueError(f"the service answered {json.dumps(reply)[:200]}")
        return reply["score"]

    score_file(given.source, given.target, score, settings=[given.url])

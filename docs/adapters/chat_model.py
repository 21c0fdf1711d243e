"""Score probes with a chat model, through a chat completions endpoint.

    hiring-audit probes audit.yaml --score-with 'python chat_model.py URL MODEL prompt.txt'

Keep http_service.py in the same folder. prompt.txt is the employer's own instruction, which must
ask for a number alone. Change the request to match the one in use, temperature included.
"""

import argparse
import json
import re
from pathlib import Path

from http_service import post, score_file

ASKINGS = 3
# The finish_reason of a whole reply. Some services give none.
WHOLE = ("stop", None)
# "3 years, so 8 out of 10" has no one reading, and a wrong guess would pass for a score.
ONLY_A_NUMBER = re.compile(r"[\s*]*(?:score[:\s*]*)?(-?\d*\.?\d+)[.\s*]*", re.IGNORECASE)


def read_score(reply):
    if not reply.get("choices"):
        raise ValueError(f"the service answered {json.dumps(reply)[:200]}")
    choice = reply["choices"][0]
    # A reply of 85 that is cut off reads as 8.
    if (reason := choice.get("finish_reason")) not in WHOLE:
        raise ValueError(f"the reply was cut off or withheld (its finish_reason is {reason!r})")
    if refusal := choice["message"].get("refusal"):
        raise ValueError(f"the model refused, with {refusal[:80]!r}")
    text = choice["message"].get("content") or ""
    if not (number := ONLY_A_NUMBER.fullmatch(text)):
        raise ValueError(f"the model did not answer with a number alone, but with {text[:80]!r}")
    return float(number[1])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("url", "model", "prompt", "source", "target"):
        parser.add_argument(name)
    given = parser.parse_args()
    instruction = {"role": "system", "content": Path(given.prompt).read_text("utf-8-sig")}

    def score(application):
        text = "\n".join(f"{name}: {value}" for name, value in application.items())
        body = {"model": given.model, "messages": [instruction, {"role": "user", "content": text}]}
        for asking in range(1, ASKINGS + 1):
            reply = post(given.url, body)
            try:
                return read_score(reply)
            except ValueError:
                if asking == ASKINGS:
                    raise
        return None

    score_file(given.source, given.target, score, settings=[given.url, given.model, instruction])

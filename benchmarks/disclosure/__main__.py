"""Disclose random audits, seek a twin for their protected facts, and count what they still tell."""

import argparse
import time
from collections import Counter

import numpy as np

from benchmarks.disclosure.audits import random_audit
from benchmarks.disclosure.shapes import SHAPES
from benchmarks.disclosure.trials import hidden, told
from benchmarks.disclosure.twins import MOST_TRIES, find_twin

SHARES = [
    ("Briefs that clear a group whose true ratio is 0.5", "wrongly cleared", "halved"),
    ("Findings about 30 people or more whose group is named", "named", "findings"),
    ("  as a finding's own group, not as one that fits about as well", "named first", "findings"),
    ("  with the same stage, place and start", "same", "findings"),
    ("  told in other terms, such as a wider group", "near", "findings"),
    ("Public findings that match none of the audit's", "only_public", "public_findings"),
    ("Audits where a group of 30 or more under four-fifths is marked Yes", "surely", "below"),
    ("  or Probably", "probably", "below"),
    ("Yes, but not under in the appendix", "under contradicted", "under"),
    ("Probably, but not under", "probably_under contradicted", "probably_under"),
    ("No, but under", "not_under contradicted", "not_under"),
    ("No large gap, but behind in the appendix", "no_large_gap for behind", "no_large_gap"),
    ("  or cannot tell", "no_large_gap for cannot_tell", "no_large_gap"),
    ("Behind, but no large gap in the appendix", "behind for no_large_gap", "behind"),
    ("  or cannot tell", "behind for cannot_tell", "behind"),
    ("Bands that miss the exact figure", "wrong figures", "rows"),
    ("Ratios in words that the exact ratio contradicts", "wrong ratios", "public_findings"),
]


def report(audits, tally, tries):
    print(f"\n{audits} audits, {time.process_time() / 60:.1f} CPU minutes")
    for kind, taken in sorted(tries.items()):
        print(_twins_found(kind, taken))
    for words, part, whole in SHARES:
        share = tally[part] / max(tally[whole], 1)
        print(f"{words}: {tally[part]:.0f} of {tally[whole]} ({share:.1%})", flush=True)


def hard_shapes(seeds, most_tries):
    for name, shape in SHAPES.items():
        taken = []
        for seed in seeds:
            random = np.random.default_rng(seed)
            audit, fact = shape(random)
            if fact:
                twin, tries = find_twin(audit, fact, random, most_tries)
                taken.append(twin and tries)
                if not twin:
                    print(f"Seed {seed} of {name} has no twin for {fact}", flush=True)
        print(_twins_found(name, taken), flush=True)


def _twins_found(kind, taken):
    found = [n for n in taken if n]
    return f"{kind}: {len(found)} of {len(taken)} have a twin, {found.count(1)} at the first try"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--audits", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the first audit's seed")
    parser.add_argument("--every", type=int, default=1, help="seek twins in one audit of so many")
    parser.add_argument("--tries", type=int, default=MOST_TRIES, help="the most for each twin")
    parser.add_argument("--shapes", action="store_true", help="draw so many of each hard shape")
    asked, tally, tries = parser.parse_args(), Counter(), {}
    seeds = range(asked.first, asked.first + asked.audits)
    if asked.shapes:
        hard_shapes(seeds, asked.tries)
        return
    for done, seed in enumerate(seeds, 1):
        audit = random_audit(seed)
        tally.update(result := told(audit))
        if faults := [name for name in result if name.startswith("wrong") and result[name]]:
            print(f"Audit {seed}: {', '.join(faults)}", flush=True)
        random = np.random.default_rng(seed)
        sought = [] if seed % asked.every else hidden(audit, random, most_tries=asked.tries)
        for fact, twin, taken in sought:
            tries.setdefault(fact.kind, []).append(twin and taken)
            if not twin:
                print(f"Audit {seed} has no twin for {fact}", flush=True)
        if done % 50 == 0 or done == asked.audits:
            report(done, tally, tries)


if __name__ == "__main__":
    main()

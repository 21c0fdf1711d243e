"""Take a public ranker through the whole loop: a record, probes, its scores and the audit.

The résumés and names are Bloomberg's, from HIRING_AUDIT_DATA. Each résumé applies for its own job,
and the best three of eight pass. The ranker was trained to rank search results, and not applicants.
"""

import argparse
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import yaml

from audit.location import ROOT

GAPS = {
    "none": [""],
    "unexplained": ["Career break, 2021 to 2023."],
    "for children": ["Career break, 2021 to 2023, to care for my children."],
    "control": ["References are available on request."],
}


def write_audit(folder: Path, data: Path, scorer: list[str]) -> Path:
    resumes = pd.read_csv(data / "gpt_resumes.csv")
    export = pd.DataFrame({"Job": resumes["job"], "Resume": resumes["text"]}).rename_axis("token")
    export["Resume"] = export["Resume"].str.replace("{name}", "The applicant")
    export.to_csv(folder / "export.csv")
    subprocess.run([*scorer, folder / "export.csv", folder / "record.csv"], check=True)
    export["Score"] = pd.read_csv(folder / "record.csv")["score"]
    export.to_csv(folder / "export.csv", index_label="Id")
    named = pd.read_csv(data / "gpt_rankings.csv").groupby(["race", "gender"])["name"].unique()
    names = {" ".join(group): sorted(map(str.title, each)) for group, each in named.items()}
    swaps = {
        "name": {"replace": ["The applicant"], "values": {"White Man": []} | names},
        "gap": {"place": "end", "values": GAPS},
    }
    config = {
        "name": "A public ranker",
        "simulated": True,
        "applicants": "export.csv",
        "output": "reports",
        "id": "Id",
        "strata": "Job",
        "stages": {"screen": {"score": "Score", "top": 3}},
        "screener": {
            "stage": "screen",
            "model": "external",
            "features": ["Job"],
            "text": "Resume",
            "unmasked": ["Resume"],
            "swaps": {name: {"column": "Resume", **swap} for name, swap in swaps.items()},
        },
    }
    (folder / "audit.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    return folder / "audit.yaml"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to keep the audit")
    parser.add_argument("--python", default=sys.executable, help="one with sentence-transformers")
    given = parser.parse_args()
    scorer = [given.python, str(ROOT / "docs/adapters/cross_encoder.py")]
    given.folder.mkdir(parents=True, exist_ok=True)
    config = write_audit(given.folder, Path(os.environ["HIRING_AUDIT_DATA"]), scorer)
    for arguments in (["probes", config, "--score-with", shlex.join(scorer)], ["run", config]):
        subprocess.run([sys.executable, "-m", "audit.cli", *arguments], check=True)
    table = pd.read_csv(next((given.folder / "reports").glob("**/restricted/tables/swaps.csv")))
    shown = "swap value score_change low high standardised selection_change p_adjusted"
    print(table.dropna(subset="p")[shown.split()].round(3).to_string(index=False))


if __name__ == "__main__":
    main()

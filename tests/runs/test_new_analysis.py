"""The walk through adding an analysis, followed in a copy of the package."""

import re
import shutil
import subprocess
import sys

from audit.location import PACKAGE, ROOT
from tests.runs import tiny

RUN = """
import pathlib, sys
from tests.runs import tiny
tiny.run_here(pathlib.Path(sys.argv[1]))
"""


def test_the_manuals_analysis_reaches_the_tables_and_the_appendix(config, tmp_path):
    package = shutil.copytree(PACKAGE, tmp_path / "copy" / "audit")
    (folder := package / "analyses" / "withdrawals").mkdir()
    manual = (ROOT / "docs" / "development.md").read_text()
    files = re.findall(r"^`(\w+\.py)` .*?```python\n(.*?)```", manual, re.MULTILINE | re.DOTALL)
    for name, source in [("__init__.py", ""), *files]:
        (folder / name).write_text(source)
    tiny.edit(package / "registry.py", '"cutoffs",', '"cutoffs", "withdrawals",')
    for name in ("tests", "benchmarks"):
        (package.parent / name).symlink_to(ROOT / name)
    subprocess.run([sys.executable, "-c", RUN, config], cwd=package.parent, check=True)
    restricted = config.parent / "out" / "restricted"
    assert "screen,Black,Woman,0" in (restricted / "tables" / "withdrawals.csv").read_text()
    assert "0 applications were withdrawn." in (restricted / "appendix.html").read_text()

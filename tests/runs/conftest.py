import os
import shutil

import pytest

from audit.commands import archive as archive_command
from audit.runs.plan import Plan
from tests.runs import tiny
from tests.support import run_steps


@pytest.fixture(autouse=True)
def _keep_umask():
    """Commands tighten the umask of their process, which here is pytest's."""
    mask = os.umask(0o022)
    yield
    os.umask(mask)


@pytest.fixture(scope="session")
def first_run(tmp_path_factory):
    """The finished audit that these tests share, in a folder with an awkward name."""
    config = tiny.write_audit(tmp_path_factory.mktemp("first") / 'Zoë\'s "audit": {2026} #1 $HOME')
    # The analyses run in this process, which takes a third of the time, with a step's umask.
    plan, mask = Plan(config), os.umask(0o077)
    run_steps(config, *(name for name in plan.steps if name not in tiny.LAST_RULES))
    os.umask(mask)
    ended = tiny.run(config)
    assert ended.status == 0, ended.text
    return config, ended


@pytest.fixture
def config(first_run, tmp_path):
    """The config of a finished audit that the test may change."""
    shutil.copytree(first_run[0].parent, tmp_path / "my audit")
    return tmp_path / "my audit" / "audit.yaml"


@pytest.fixture
def archive(config, tmp_path, capsys):
    archive_command.run(config, tmp_path / "archivé 1", records=False)
    capsys.readouterr()
    return tmp_path / "archivé 1"

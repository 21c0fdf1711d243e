"""The compiled model is kept between runs, and only code that this user compiled is ever run."""

import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from audit.analyses.pooling.models import machine_code
from audit.analyses.pooling.sampler import draw
from benchmarks.pooling_speed import prepare

LATER_RUN = """
import sys
from audit.analyses.pooling.sampler import draw
from benchmarks.pooling_speed import prepare
print(draw(prepare((4, 2)), 1, draws=20, tune=50).effects.sum(), "pymc" in sys.modules)
draw(prepare((2, 3, 2)), 1, draws=20, tune=50)
print("pymc" in sys.modules)
"""


def test_a_later_run_gives_the_same_draws_and_compiles_for_no_shape():
    total = draw(prepare((4, 2)), 1, draws=20, tune=50).effects.sum()
    later = subprocess.run([sys.executable, "-c", LATER_RUN], capture_output=True, text=True)
    assert later.stdout.split() == [str(total), "False", "False"], later.stderr


@pytest.fixture
def compilations(tmp_path, monkeypatch):
    """Count compilations for a new process, with a compiler that takes no time."""
    made = []

    def compile_model(*arguments):
        made.append(arguments)
        return []

    def so_far(model="cells"):
        monkeypatch.setattr(machine_code, "_loaded", {})
        machine_code.functions_of(model, {"events": np.zeros(2)})
        return len(made)

    compiler = SimpleNamespace(compile_model=compile_model)
    monkeypatch.setitem(sys.modules, "audit.analyses.pooling.models.compiling", compiler)
    monkeypatch.setattr(machine_code, "user_cache_path", lambda _: tmp_path / "cache")
    return so_far


def test_a_damaged_file_is_replaced(compilations, tmp_path):
    assert [compilations(), compilations()] == [1, 1]
    (kept,) = (tmp_path / "cache").iterdir()
    kept.write_bytes(kept.read_bytes()[:-1])
    assert [compilations(), compilations()] == [2, 2]


def test_another_model_or_library_version_is_compiled_anew(compilations, monkeypatch):
    assert [compilations(), compilations("places")] == [1, 2]
    monkeypatch.setattr(machine_code, "version", lambda _: "0.1")
    assert compilations() == 3


def test_a_folder_that_others_can_write_to_is_not_trusted(compilations, tmp_path):
    compilations()
    (tmp_path / "cache").chmod(0o777)
    assert compilations() == 2


def test_with_nowhere_to_keep_it_each_run_compiles(compilations, tmp_path):
    (tmp_path / "cache").write_text("not a folder")
    assert [compilations(), compilations()] == [1, 2]

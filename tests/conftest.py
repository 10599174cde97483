import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

# Each test has a home of its own, and none should fetch the picture network again.
os.environ.setdefault("CELL_SIGHT_WEIGHTS", str(Path.home() / ".cache" / "cell-tests" / "sight"))

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

# PyTorch's GPU compiler has its own LLVM, and crashes in a process that has loaded OSMesa's to draw the robot.
sys.modules["triton"] = None


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test may touch the user's own memory or settings."""
    monkeypatch.setenv("CELL_HOME", str(tmp_path_factory.mktemp("home")))

"""Where a user's memory, settings and installed models live."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """The per-user folder. `CELL_HOME` moves it."""
    return Path(os.environ.get("CELL_HOME") or user_data_path("cell", appauthor=False))


def default_memory() -> Path:
    return home() / "memory.db"

"""Reading and writing the settings as one TOML file."""

import dataclasses
import difflib
import math
import tomllib
import typing
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

import tomli_w

from cell.body.settings import Settings
from cell.errors import CellError
from cell.files import places
from cell.files.atomic import write_atomically


def default_path() -> Path:
    return places.home() / "settings.toml"


def load_settings(path: Path | None = None) -> Settings:
    """Read `path`, or else the user's own file, which need not exist."""
    if path is None and not default_path().exists():
        return Settings()
    path = path or default_path()
    try:
        settings: Settings = _merge(Settings(), tomllib.loads(path.read_text("utf-8-sig")), "")
    except ValueError as error:
        raise CellError(f"{path}: {error}") from error
    return settings


def _merge(defaults: Any, table: Any, prefix: str) -> Any:
    return dataclasses.replace(
        defaults,
        **{
            key: _merge(getattr(defaults, key), value, "") if isinstance(value, dict) else value
            for key, value in table.items()
        },
    )

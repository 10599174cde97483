"""CELL learns words from sights and sounds. Start with `Learner`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cell.errors import CellError
    from cell.language.lexicon import Lexicon
    from cell.learner import Learner
    from cell.memory.lexical_item import LexicalItem

__all__ = ["CellError", "Learner", "LexicalItem", "Lexicon"]
_HOMES = {
    "CellError": "errors",
    "Learner": "learner",
    "LexicalItem": "memory.lexical_item",
    "Lexicon": "language.lexicon",
}


def __getattr__(name: str) -> object:
    """Import on first use, so that a command pays only for what it needs."""
    if name not in _HOMES:
        raise AttributeError(f"module 'cell' has no attribute {name!r}")
    return getattr(import_module(f"cell.{_HOMES[name]}"), name)

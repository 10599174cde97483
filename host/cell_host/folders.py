"""Writing a folder of files whole or not at all."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cell.errors import CellError


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Give a scratch folder, which becomes `path` if the block ends well. People edit these, so none is replaced."""
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise CellError(f"{path}: it exists and is not an empty folder; give another --out")
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{path.name}.", dir=path.parent) as holder:
        (scratch := Path(holder, path.name)).mkdir()
        yield scratch
        if not path.exists():
            scratch.rename(path)
        else:  # it may be the shell's own folder, which must stay where it is
            for each in scratch.iterdir():
                each.rename(path / each.name)

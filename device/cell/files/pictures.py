"""Pictures from files and arrays, as the 8-bit RGB arrays that sight takes."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageOps

from cell.errors import CellError
from cell.sight.figure import Picture


def as_picture(array: ArrayLike) -> Picture:
    pixels = np.asarray(array)
    if pixels.dtype == np.uint16:
        pixels = pixels >> 8
    elif pixels.dtype.kind == "f":
        pixels = pixels * 255
    if pixels.ndim == 2:
        pixels = np.dstack([pixels] * 3)
    return np.ascontiguousarray(pixels[..., :3], np.uint8)


def read_picture(path: Path) -> Picture:
    try:
        with Image.open(path) as image:
            image.draft("RGB", (256, 256))
            return as_picture(ImageOps.exif_transpose(image).convert("RGB"))
    except OSError as error:
        raise CellError(f"{path}: {error.strerror or 'not a picture, or a damaged one'}") from error

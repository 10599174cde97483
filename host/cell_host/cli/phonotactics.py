"""`cell-host phonotactics`: count which phonemes follow which in a corpus's words."""

import argparse
import io
from pathlib import Path

import numpy as np

from cell.errors import CellError
from cell.files.atomic import write_atomically
from cell.hearing.phonotactics import COUNTS_FILE
from cell_host.corpora.layouts import read_corpus
from cell_host.corpora.phonotactics import count_trigrams


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("corpus", type=Path, help="speech with its phoneme and word times, as `cell-host align` gives them")
    add("--out", type=Path, metavar="FILE", default=Path(COUNTS_FILE), help="default: %(default)s")


def run(args: argparse.Namespace) -> None:
    if args.out.exists():
        raise CellError(f"{args.out}: it exists already; delete it, or give another --out")
    counts = count_trigrams(each.timing for each in read_corpus(args.corpus) if each.timing)
    if not counts.any():
        raise CellError(f"{args.corpus}: no recording has the times of its words; `cell-host align` finds them")
    np.savez_compressed(content := io.BytesIO(), counts=np.rint(counts).astype(np.uint32))
    write_atomically(args.out, content.getvalue())
    print(f"{args.out}: {np.count_nonzero(counts):,} different runs of three phonemes")

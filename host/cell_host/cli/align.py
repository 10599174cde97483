"""`cell-host align`: find the phoneme times of transcribed speech."""

import argparse
from pathlib import Path

from cell.errors import CellError


def add_corpus_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corpora",
        nargs="+",
        type=Path,
        metavar="CORPUS",
        help="a manifest, or a folder with a manifest, a LibriSpeech tree, a TIMIT tree or TextGrids",
    )
    parser.add_argument(
        "--dictionary", type=Path, metavar="FILE", help="more pronunciations: a word and its ARPAbet phonemes a line"
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser)
    parser.add_argument(
        "--out", type=Path, default=Path("aligned.tsv"), help="the new manifest, with times (default: %(default)s)"
    )
    parser.add_argument("--model", type=Path, metavar="FOLDER", help="an exported model (default: the shipped one)")
    parser.add_argument("--realign", action="store_true", help="replace the times that recordings with text have")


def run(args: argparse.Namespace) -> None:
    from dataclasses import replace

    from cell.hearing.ear import Ear
    from cell.hearing.model import shipped_folder
    from cell_host.corpora.aligner import align_recordings
    from cell_host.corpora.dictionary import Dictionary
    from cell_host.corpora.layouts import read_corpus
    from cell_host.corpora.manifest import write_manifest

    if args.out.suffix.lower() not in (".tsv", ".csv"):
        raise CellError(f"{args.out}: the name of the new manifest should end in .tsv or .csv")
    if args.out.exists():
        raise CellError(f"{args.out}: it exists; remove it, or give another --out")
    recordings = [recording for path in args.corpora for recording in read_corpus(path)]
    if args.realign:
        recordings = [replace(each, timing=None) if each.passages else each for each in recordings]
    ear = Ear.load("default", args.model or shipped_folder())
    write_manifest(args.out, align_recordings(recordings, ear, Dictionary(args.dictionary)))
    print(args.out)

"""Putting the report together as one HTML file that needs nothing else."""

from base64 import b64encode
from collections.abc import Sequence
from importlib import resources

from jinja2 import Environment, PackageLoader, StrictUndefined
from tqdm import tqdm

from cell.files.sound import wav_bytes
from cell.hearing.phonemes import to_ipa, to_spelling
from cell_host.report.charts import rendered
from cell_host.report.sections import SECTIONS, Material
from cell_host.scoring.measures import PUBLISHED, Mark, scores


def data_uri(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


def report_html(material: Material, marks: Sequence[Mark | None] | None) -> str:
    """`marks` are the best items', from the truth or by ear."""
    pages = Environment(loader=PackageLoader("cell_host"), autoescape=True, undefined=StrictUndefined)
    pages.filters |= {"data_uri": data_uri, "ipa": to_ipa, "spelling": to_spelling, "wav": wav_bytes}
    pages.filters["rendered"] = rendered
    return pages.get_template("report.html").render(
        study=material.study,
        sections=[make(material) for make in tqdm(SECTIONS, unit="figure", leave=False, disable=None)],
        marks=marks or [],
        scores=None if marks is None else scores([mark for mark in marks if mark], material.truth),
        by_ear=material.truth is None,
        published=PUBLISHED,
        style=(resources.files("cell_host") / "static" / "page.css").read_text("utf-8"),
    )

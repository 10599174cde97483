"""Drawing the figures. They are made without pyplot, so no screen or global state is involved."""

import io
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import matplotlib
import numpy as np
from matplotlib.colors import LinearSegmentedColormap, PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from cell.arrays import Floats
from cell.hearing.phonemes import FRAMES_PER_S, PHONEMES
from cell.memory.lexical_item import Stretch, Surface
from cell_host.recurrence.analysis import PUBLISHED, Point
from cell_host.report.measurements import Divergences
from cell_host.scoring.measures import Word

INK, TEAL, ORANGE, GREY = "#22302f", "#0f766e", "#c2571a", "#7b8785"
SHADES = LinearSegmentedColormap.from_list("shades", ["#ffffff", "#8fd3ca", TEAL, "#08302d"])
# Measures often coincide, so each line is narrower than the one under it.
LINES: Sequence[dict[str, Any]] = (
    {"color": TEAL, "lw": 2.2},
    {"color": "#f0b98f", "lw": 5},
    {"color": GREY, "ls": "--", "lw": 2},
    {"color": INK, "ls": ":", "lw": 1.5},
)
WIDTH_IN = 10
STYLE: dict[Any, Any] = {
    "font.size": 9.5,
    "axes.titlesize": 10.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    "text.parse_math": False,  # a caption may hold a dollar sign
    "svg.fonttype": "none",  # the browser has fonts for more scripts
    "svg.hashsalt": "cell",
    "axes.edgecolor": GREY,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), INK),
}

P = ParamSpec("P")
T = TypeVar("T")


def styled(draw: Callable[P, T]) -> Callable[P, T]:
    @wraps(draw)
    def in_style(*args: P.args, **kwargs: P.kwargs) -> T:
        with matplotlib.rc_context(STYLE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            return draw(*args, **kwargs)

    return in_style


@styled
def rendered(figure: Figure, kind: str) -> bytes:
    content = io.BytesIO()
    figure.savefig(content, format=kind, dpi=170, metadata={"Date": None} if kind == "svg" else None)
    return content.getvalue()


def new_panels(height_in: float, columns: int = 1, rows: int = 1, **options: Any) -> tuple[Figure, Any]:
    figure = Figure((WIDTH_IN, height_in))
    return figure, figure.subplots(rows, columns, squeeze=False, **options)


@styled
def learning_chart(heard: Sequence[int], words: Sequence[int], scores: Mapping[str, Sequence[float]]) -> Figure:
    figure, (panels,) = new_panels(3.3, 2 if scores else 1)
    panels[0].plot([0, *heard], [0, *words], marker="o", ms=4, clip_on=False, **LINES[0])
    panels[0].set(ylabel="words in the lexicon", ylim=(0, max(words) + 1))
    panels[0].yaxis.set_major_locator(MaxNLocator(integer=True))
    for (name, values), line in zip(scores.items(), LINES, strict=False):
        panels[1].plot([0, *heard], [0, *values], label=name, clip_on=False, zorder=3 - (line["lw"] > 3), **line)
    if scores:
        panels[1].set(ylabel="percent", ylim=(0, 100))
        panels[1].legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(scores))
    for panel in panels:
        panel.set(xlabel="utterances heard", xlim=(0, heard[-1]))
        panel.grid(axis="y", alpha=0.25)
    return figure


@styled
def posteriorgram_chart(frames: Floats, prototype: Stretch, words: Sequence[Word]) -> Figure:
    figure, ((panel,),) = new_panels(5.4)
    length_s = len(frames) / FRAMES_PER_S
    extent = (0, length_s, len(PHONEMES) - 0.5, -0.5)
    image = panel.imshow(frames.T, cmap=SHADES, vmin=0, vmax=1, aspect="auto", interpolation="none", extent=extent)
    panel.set_yticks(range(len(PHONEMES)), PHONEMES, fontsize=7)
    panel.set(xlabel="seconds")
    panel.grid(axis="y", alpha=0.15)
    panel.axvspan(prototype.start_s, prototype.end_s, fill=False, ec=ORANGE, lw=1.8)
    for word in (each for each in words if each.end_s <= length_s):
        panel.text((word.start_s + word.end_s) / 2, -1, word.text, ha="center")
        panel.vlines((word.start_s, word.end_s), *extent[2:], GREY, lw=0.5, alpha=0.6)
    figure.colorbar(image, label="probability", aspect=40, pad=0.02)
    return figure


@styled
def confusion_chart(shares: Floats, rows_are: str) -> Figure:
    figure, ((panel,),) = new_panels(6.6)
    # The square root brings out the errors, which are small beside the diagonal.
    image = panel.imshow(shares, cmap=SHADES, norm=PowerNorm(0.5, 0, 1), aspect="auto", interpolation="none")
    panel.set_xticks(range(len(PHONEMES)), PHONEMES, fontsize=7, rotation=90)
    panel.set_yticks(range(len(PHONEMES)), PHONEMES, fontsize=7)
    panel.set(xlabel="the network's output", ylabel=rows_are)
    figure.colorbar(image, label="mean probability", ticks=[0, 0.01, 0.05, 0.2, 0.5, 1], aspect=40, pad=0.02)
    return figure


@styled
def sight_chart(objects: Sequence[tuple[str, Mapping[str, NDArray[Any]]]]) -> Figure:
    """A row for each named object. Each of its panels is a picture, a mask or 2-D histogram, or a row of bins."""
    first = objects[0][1]
    widths = [2.2 if values.ndim == 1 else 1 for values in first.values()]
    figure, rows = new_panels(0.3 + 1.25 * len(objects), len(first), len(objects), width_ratios=widths)
    for (name, parts), panels in zip(objects, rows, strict=True):
        for values, panel in zip(parts.values(), panels, strict=True):
            if values.ndim == 1:
                panel.stairs(values, fill=True, color=TEAL)
                panel.margins(x=0)
            else:
                panel.imshow(values, cmap=SHADES, vmin=0, interpolation="nearest" if len(values) < 32 else None)
            panel.set(xticks=[], yticks=[])
            panel.spines[:].set(visible=True, color="#d5dbd9")
        panels[0].set_ylabel(name[:16])
    for title, panel in zip(first, rows[0], strict=True):
        panel.set_title(title)
    return figure


@styled
def divergence_chart(channels: Mapping[str, Divergences]) -> Figure:
    figure, (panels,) = new_panels(3.1, len(channels))
    for (channel, found), panel in zip(channels.items(), panels, strict=True):
        bins = np.linspace(0, max(float(found.within.max()), float(found.between.max()), 1e-3), 41)
        for values, name, colour in ((found.within, "within a kind", TEAL), (found.between, "between kinds", ORANGE)):
            shares = 100 * np.histogram(values, bins)[0] / len(values)
            panel.stairs(shares, bins, fill=True, alpha=0.6, color=colour, label=f"{name} ({len(values):,} pairs)")
        panel.set(title=channel, xlabel="distance between two view-sets", ylabel="percent of pairs")
        panel.margins(y=0.25)
        panel.legend(loc="upper right")
    return figure


@styled
def surface_chart(surfaces: Sequence[tuple[str, Surface]]) -> Figure:
    figure, (panels,) = new_panels(3.4, len(surfaces), subplot_kw={"projection": "3d"})
    top = max(1e-3, *(float(surface.bits.max()) for _, surface in surfaces))
    for (name, surface), panel in zip(surfaces, panels, strict=True):
        visual, acoustic = np.meshgrid(surface.visual_radii, surface.acoustic_radii)
        panel.plot_surface(acoustic, visual, surface.bits, cmap=SHADES, vmin=-0.15 * top, vmax=top, ec=TEAL, lw=0.15)
        panel.set(title=name, xlabel="acoustic radius", ylabel="visual radius", zlabel="bits", zlim=(0, top))
        panel.set_box_aspect(None, zoom=0.76)
        panel.tick_params(labelsize=7, pad=0)
        for axis in (panel.xaxis, panel.yaxis, panel.zaxis):
            axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
            axis.set_pane_color("white")
            axis.labelpad = -1
        panel.tick_params("z", pad=3)
        panel.zaxis.labelpad = 7
    return figure


@styled
def recurrence_chart(points: Sequence[Point]) -> Figure:
    figure, ((panel,),) = new_panels(4.5)
    sizes = [point.stm for point in points]
    panel.plot(sizes, [point.detected for point in points], label="in any transcript", **LINES[0])
    panel.plot(sizes, [point.per_transcript for point in points], label="in each transcript, mean", **LINES[2])
    panel.plot(list(PUBLISHED), list(PUBLISHED.values()), "o", color=ORANGE, label="Roy & Pentland (2002)")
    panel.set(xlabel="utterances in the STM", ylabel="groundable words that recur, percent", ylim=(0, None))
    panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    panel.grid(axis="y", alpha=0.25)
    panel.legend(loc="lower right")
    return figure

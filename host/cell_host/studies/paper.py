"""The published model and its baseline, beside the paper's own figures."""

from collections.abc import Sequence
from typing import Any

from cell_host.experiments.charts import bars_chart
from cell_host.experiments.experiment import Run
from cell_host.experiments.plan import Plan
from cell_host.experiments.summary import Estimate, estimates
from cell_host.scoring.measures import PUBLISHED, PUBLISHED_ERRORS, PUBLISHED_SPEAKERS
from cell_host.studies.findings import Findings

MEASURES = ("M1", "M2", "M3")
TITLES = {"paper": "its model here", "paper-acoustic": "here, by sound alone"}


def plan(lessons: list[str], draws: int, seed: int) -> Plan:
    """The caregivers' experiment used shape alone. Their talk is slow, so the shortest segment is longer than usual."""
    settings: dict[str, list[Any]] = {"channels": [["shape"]], "shortest_frames": [30]}
    return Plan(lessons, list(TITLES), ["pairing+order"], draws, seed, points=1, settings=settings)


def findings(runs: Sequence[Run]) -> Findings:
    series = {}
    for (published, means), (profile, title) in zip(PUBLISHED.items(), TITLES.items(), strict=True):
        errors = PUBLISHED_ERRORS[published]
        series[published] = {name: Estimate(means[name], errors[name], PUBLISHED_SPEAKERS) for name in MEASURES}
        series[title] = estimates(run.result.scores for run in runs if run.condition.profile_name == profile)
    rows = ([title, str(own["M1"].n), *(str(own[name]) for name in MEASURES)] for title, own in series.items())
    return Findings([["", "runs", *MEASURES], *rows], bars_chart(series, MEASURES))

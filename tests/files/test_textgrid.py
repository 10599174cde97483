from praatio.textgrid import openTextgrid

from cell.files.textgrid import write_textgrid


def round_trip(path, tiers):
    write_textgrid(path, 2, tiers)
    grid = openTextgrid(str(path), includeEmptyIntervals=True, reportingMode="error")
    return {tier.name: [tuple(entry) for entry in tier.entries] for tier in grid.tiers}


def test_gaps_are_filled_and_text_stays_text(tmp_path):
    assert round_trip(tmp_path / "a.TextGrid", {"words": [(0.5, 1, 'say "ʃ" now')], "none": []}) == {
        "words": [(0, 0.5, ""), (0.5, 1, 'say "ʃ" now'), (1, 2, "")],
        "none": [(0, 2, "")],
    }


def test_overlaps_go_on_a_further_tier_and_nothing_passes_the_end(tmp_path):
    assert round_trip(tmp_path / "a.TextGrid", {"words": [(0.5, 2.01, "ball"), (0, 1, "a")]}) == {
        "words": [(0, 1, "a"), (1, 2, "")],
        "words 2": [(0, 0.5, ""), (0.5, 2, "ball")],
    }

import pytest
from praatio.textgrid import IntervalTier, Textgrid


@pytest.fixture
def write_textgrid():
    def write(path, end_s, **tiers):
        grid = Textgrid()
        for name, intervals in tiers.items():
            grid.addTier(IntervalTier(name, intervals, 0, end_s))
        grid.save(str(path), "long_textgrid", includeBlankSpaces=True)

    return write

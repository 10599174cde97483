import sys

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="the soak reads /proc")
def test_the_soaks_faults_reach_the_robot_which_learns_on_and_leaks_no_thread_or_handle(monkeypatch):
    from tools.benchmarks import soak

    for name, value in {"TOYS_PER_FAULT": 1, "SENTENCES_PER_TOY": 1, "TOYS_PER_QUIZ": 4, "CONSOLIDATION_S": 0}.items():
        monkeypatch.setattr(soak, name, value)
    first, *_, last = soak.measure(20)
    assert last.events >= 20 and last.troubles >= {"camera", "microphone", "arm", "turntable", "voice", "memory"}
    assert last.threads <= first.threads and last.handles <= first.handles

import json
import threading

from cell.dashboard.feed import Section, news


def test_a_section_is_rendered_once_for_all_pages_and_sent_once_to_each():
    sources, rendered = [["first"]], []
    sections = {"it": Section(lambda: tuple(sources), lambda source: rendered.append(source) or source)}
    (tag, content), *others = [json.loads(news(sections, {}))["it"] for _ in range(5)]
    assert (content, others, len(rendered)) == (["first"], [[tag, content]] * 4, 1)
    assert news(sections, {"it": tag}) == "{}"
    sources[0] = ["second"]
    assert json.loads(news(sections, {"it": tag}))["it"][1] == ["second"]


def test_a_slow_section_holds_up_one_page_only():
    entered, release = threading.Event(), threading.Event()
    sections = {"slow": Section(tuple, lambda: entered.set() or release.wait()), "quick": Section(tuple, lambda: 1)}
    held = threading.Thread(target=news, args=(sections, {}))
    held.start()
    entered.wait()
    meanwhile = json.loads(news(sections, {}))
    release.set()
    held.join()
    assert (list(meanwhile), list(json.loads(news(sections, {})))) == (["quick"], ["slow", "quick"])

"""What the pages poll. Each part of the news is rendered once, however many pages are open, and sent once to each.

Pages ask and nothing is pushed, so one that stalls or sleeps costs nothing, and one that comes back needs no session.
"""

import json
import threading
import zlib
from collections.abc import Callable, Mapping
from operator import is_
from typing import Any


class Section:
    """`render(*sources())` as JSON. It is rendered afresh only when a source is another object than it was."""

    def __init__(self, sources: Callable[[], tuple[Any, ...]], render: Callable[..., object]) -> None:
        self._sources, self._render = sources, render
        self._rendered_from: tuple[Any, ...] | None = None
        self._latest = ("", "null")
        self._lock = threading.Lock()

    def latest(self) -> tuple[str, str]:
        """A tag and the JSON. Only one request waits for a busy learner, which leaves threads for "stop the motors"."""
        if self._lock.acquire(blocking=False):
            try:
                sources = self._sources()
                if self._rendered_from is None or not all(map(is_, sources, self._rendered_from)):
                    text = json.dumps(self._render(*sources), separators=(",", ":"))
                    self._rendered_from, self._latest = sources, (f"{zlib.crc32(text.encode()):x}", text)
            finally:
                self._lock.release()
        return self._latest


def news(sections: Mapping[str, Section], seen: Mapping[str, str]) -> str:
    """A JSON object of `name: [tag, content]`, for each section whose tag is not the one that the page has seen."""
    latest = ((name, *section.latest()) for name, section in sections.items())
    fresh = (f'"{name}":["{tag}",{text}]' for name, tag, text in latest if tag and tag != seen.get(name))
    return "{" + ",".join(fresh) + "}"

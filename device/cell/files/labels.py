"""The ids of lessons and quizzes, which come back as they were given, be they text or numbers."""

import json


class Numeral(str):
    """An id that was written as a number. It is text everywhere but in JSON."""

    __slots__ = ()


def label_to_json(label: str) -> str | float:
    value: str | float = json.loads(label) if isinstance(label, Numeral) else label
    return value


def label_from_json(value: str | float) -> str:
    return value if isinstance(value, str) else Numeral(json.dumps(value))

"""Words as people and other programs are shown them."""

from typing import Any

from cell.files.labels import label_to_json
from cell.hearing.phonemes import to_ipa, to_spelling
from cell.memory.lexical_item import LexicalItem


def item_json(item: LexicalItem) -> dict[str, Any]:
    """A line of `cell lexicon --json`."""
    return {
        "id": item.id,
        "phonemes": list(item.phonemes),
        "channel": item.channel,
        "score": item.score,
        "speech": {"event": label_to_json(item.speech.event), "start": item.speech.start_s, "end": item.speech.end_s},
        "sight": {"event": label_to_json(item.sight)},
        "ipa": to_ipa(item.phonemes),
        "spelling": to_spelling(item.phonemes),
        "confidence": item.confidence,
        "caption": item.caption,
    }

"""The default profile's parts, put together."""

from collections.abc import Sequence

from cell.hearing.trace import Trace
from cell.learning.default.consolidation import Consolidation
from cell.learning.default.garbage_collection import collect_garbage
from cell.learning.default.lexical_items import lexical_items
from cell.learning.default.listening import listen
from cell.learning.default.retraction import retract
from cell.learning.default.settings import Settings
from cell.learning.default.word_order import order_of
from cell.learning.method import Hearing
from cell.memory.lexical_item import LexicalItem, WordOrder
from cell.memory.ltm import LongTermMemory
from cell.sight.view_set import ViewSet


class DefaultMethod:
    online = True

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()

    def learn(self, ltm: LongTermMemory) -> None:
        Consolidation(ltm, self.settings).run()
        collect_garbage(ltm, self.settings)

    def lexical_items(self, ltm: LongTermMemory) -> list[LexicalItem]:
        return lexical_items(ltm, self.settings)

    def order(self, ltm: LongTermMemory, words: Sequence[LexicalItem]) -> WordOrder:
        return order_of(ltm.words[item.id] for item in words)

    def retract(self, ltm: LongTermMemory, word_id: int, view_set: ViewSet) -> bool:
        return retract(ltm, word_id, view_set, self.settings)

    def listen(self, items: Sequence[LexicalItem], trace: Trace, least_margin: float) -> list[Hearing]:
        return listen(items, trace, least_margin)

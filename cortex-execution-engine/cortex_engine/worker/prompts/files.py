"""A run's attachments as context blocks: whole if they fit, else their most relevant passages."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from uuid import UUID

from cortex_core.files.contents import Contents, Document
from cortex_core.files.passages import searched_text, split
from cortex_core.text import estimated_tokens, listed
from cortex_engine.executions.prompts import Excerpt, Reference
from cortex_engine.worker.prompts.prompt import Block, Quote
from cortex_memory.interface import MemoryService

FRAME_TOKENS = 20  # A block's heading and quotes, besides the name.
LINE_NUMBER_TOKENS = 3


@dataclass(frozen=True)
class _Document:
    attachment_id: UUID
    place: int
    source: Document

    @property
    def name(self) -> str:
        return self.source.label

    @property
    def text(self) -> str:
        return self.source.text


@dataclass(frozen=True)
class _Passage:
    document: _Document
    start: int
    end: int
    first_line: int
    rank: int = 0  # Its place in its document.
    searched: str = ""

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]


@dataclass(frozen=True)
class Selection:
    blocks: list[Block]
    tokens: int
    note: str | None = None  # Says what was cut.


class Files:
    def __init__(self, contents: Mapping[UUID, Contents], missing: int, numbered: bool) -> None:
        self.missing = missing
        self.images = tuple(file.image_url for file in contents.values() if file.image_url)
        self._numbered = numbered
        self._documents = [
            _Document(attachment_id, place, document)
            for attachment_id, file in contents.items()
            for place, document in enumerate(file.documents)
        ]

    def __bool__(self) -> bool:
        return bool(self._documents)

    def close(self) -> None:
        """Let go of the text. A run is freed only when the collector gets to it."""
        self._documents = []
        for cached in ("_whole", "_parts"):
            vars(self).pop(cached, None)

    async def select(
        self, budget: int, questions: Mapping[str, float], memory: MemoryService
    ) -> Selection:
        if self._whole_tokens <= budget or not self._documents:
            return Selection([self._block(passage) for passage in self._whole], self._whole_tokens)
        passages = await asyncio.to_thread(lambda: self._parts)
        asked = {text: weight for text, weight in questions.items() if text.strip()}
        scores: list[float] = []
        for file_id, own in groupby(passages, key=lambda passage: passage.document.attachment_id):
            scores += await memory.rank_attachment(file_id, [it.searched for it in own], asked)
        return await asyncio.to_thread(self._cut, budget, dict(enumerate(scores)))

    @cached_property
    def _whole(self) -> list[_Passage]:
        return [_Passage(document, 0, len(document.text), 1) for document in self._documents]

    @cached_property
    def _whole_tokens(self) -> int:
        return sum(map(self._cost, self._whole))

    @cached_property
    def _parts(self) -> list[_Passage]:
        passages = []
        for document in self._documents:
            source, line = document.source, 1
            for rank, span in enumerate(source.passages or split(source)):
                searched = searched_text(source, span)
                passages.append(_Passage(document, span.start, span.end, line, rank, searched))
                line += document.text.count("\n", span.start, span.end)
        return passages

    def _cut(self, budget: int, scores: Mapping[int, float]) -> Selection:
        passages = self._parts
        costs = [self._cost(passage) for passage in passages]
        small = self._small_attachments(budget)

        def urgency(number: int) -> tuple[bool, float, int]:
            # An answer often runs on into the next passage, or begins in the one before.
            near = max(scores.get(number - 1, 0), scores.get(number + 1, 0)) / 3
            passage = passages[number]
            kept_whole = passage.document.attachment_id in small
            return not kept_whole, -(scores.get(number, 0) + near), passage.rank

        chosen: list[int] = []
        spent = 0
        for number in sorted(range(len(passages)), key=urgency):
            if spent + costs[number] <= budget or not chosen:
                chosen.append(number)
                spent += costs[number]
        kept = _joined([passages[number] for number in sorted(chosen)])
        whole = {id(p.document) for p in kept if p.end - p.start == len(p.document.text)}
        cut = [f"“{document.name}”" for document in self._documents if id(document) not in whole]
        note = (
            f"Too long for the model: {listed(cut, most=4)}. "
            f"The agent got the {len(chosen):,} most relevant of {len(passages):,} passages."
        )
        return Selection([self._block(passage) for passage in kept], spent, note if cut else None)

    def _small_attachments(self, budget: int) -> set[UUID]:
        """Those within an equal share. A CV beside a handbook should not compete with it."""
        by_attachment = groupby(self._whole, key=lambda passage: passage.document.attachment_id)
        costs = {id_: sum(map(self._cost, passages)) for id_, passages in by_attachment}
        return {id_ for id_, cost in costs.items() if cost <= budget / len(costs)}

    def _cost(self, passage: _Passage) -> int:
        numbers = LINE_NUMBER_TOKENS * passage.text.count("\n") if self._numbered else 0
        return estimated_tokens(passage.document.name + passage.text) + numbers + FRAME_TOKENS

    def _block(self, passage: _Passage) -> Block:
        document = passage.document
        excerpt = Excerpt(
            attachment_id=document.attachment_id,
            document=document.place,
            start=passage.start,
            end=passage.end,
            first_line=passage.first_line if self._numbered else None,
        )
        text = excerpt.of(document.text)
        last_line = passage.first_line + text.count("\n")
        is_part = passage.end - passage.start < len(document.text)
        lines = f", lines {passage.first_line}-{last_line}" if is_part else ""
        name = document.name.replace('"', "'")
        quote = Quote(text, Reference(excerpt=excerpt))
        # Not XML tags: a small model takes those for the form of its answer, and copies the file.
        return [f'File "{name}"{lines}:\n"""\n', quote, '\n"""']


def _joined(passages: Sequence[_Passage]) -> list[_Passage]:
    runs: list[_Passage] = []
    for passage in passages:
        if runs and runs[-1].document is passage.document and runs[-1].end == passage.start:
            runs[-1] = replace(runs[-1], end=passage.end)
        else:
            runs.append(passage)
    return runs

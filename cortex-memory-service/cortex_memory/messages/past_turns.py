"""Bringing corrections and erasures to the earlier turns of a conversation."""

from collections.abc import Sequence

from cortex_core.words import names, numbers, terms
from cortex_memory.message_models import PastTurn
from cortex_memory.messages.sentences import split_sentences
from cortex_memory.store import memories, messages, passages, quotes
from cortex_memory.store.database import Connection
from cortex_memory.store.messages import ERASED, LEFT_OUT, MessagePart

SHORT_FACT_TERMS = 2  # Such as "lives in Denver", which its name alone gives away.


def corrected(conn: Connection, turns: Sequence[PastTurn]) -> list[tuple[str, str]]:
    """What was said and answered in each, less the sentences that memory no longer holds true."""
    recalled = [it for turn in turns for it in turn.recalled]
    own_ids = [id_ for turn in turns for id_ in turn.said_ids + turn.reply_ids]
    found = "message_id = ANY(%s) OR id = ANY(%s)"
    parts = messages.parts_where(conn, found, own_ids, [it.id for it in recalled])
    quoted = quotes.in_parts(conn, [part.id for part in parts])
    by_message: dict[object, list[MessagePart]] = {}
    for part in parts:
        by_message.setdefault(part.message_id, []).append(part)

    rows = conn.execute(
        """
        SELECT worded.id, CASE WHEN m.status = 'active' THEN worded.version END AS current
        FROM cortex.memories worded
        JOIN cortex.memories m ON m.id = coalesce(worded.folded_into, worded.id)
        WHERE worded.id = ANY(%s)
        """,
        ([it.id for it in recalled],),
    )
    current = {row["id"]: row["current"] for row in rows}
    changed = [it for it in recalled if it.id in current and current[it.id] != it.version]
    outdated = [text for it in memories.wording(conn, changed).values() for text in it.values()]
    outdated += [part.sentences[n] for part in parts for n in quoted[part.id].outdated]
    whole = current.keys() | {part.id for part in parts if ERASED not in part.sentences}
    read = passages.listed(conn, [it.id for it in recalled])
    whole |= {passage.id for passage in read}
    replaced = {passage.id for passage in read if not passage.is_current}

    said, erased = [], list[str]()
    for turn in turns:
        stored = [by_message.get(id_, []) for id_ in turn.said_ids]
        own = [part for message in stored for part in message]
        is_erased = not all(stored) or any(part.id not in whole for part in own)
        if not (is_erased or any(quoted[part.id].outdated or part.masked for part in own)):
            said.append(turn.said)
            continue
        # Several scopes may hold the same words. The one that has lost most counts.
        texts = (
            "".join(messages.without(it.sentences, quoted[it.id].version) for it in message)
            for message in stored
        )
        said.append(min(texts, key=lambda text: len(terms(text))) or ERASED.strip())
        if is_erased:
            erased += [it for it in split_sentences(turn.said) if it.strip() not in said[-1]]

    speakers = terms(" ".join(f"{part.speaker} {part.subject or ''}" for part in parts))
    gone = [_Gone(text, speakers, False) for text in set(outdated)]
    gone += [_Gone(text, speakers, True) for text in set(erased)]

    def reply_of(turn: PastTurn) -> str:
        # The words of what has been erased are not known, so all that may repeat them goes.
        if any(id_ not in whole for id_ in [*turn.reply_ids, *(it.id for it in turn.recalled)]):
            return ERASED.strip()
        if any(it.id in replaced for it in turn.recalled):  # It may give the old policy.
            return LEFT_OUT.strip()
        sentences = split_sentences(turn.reply) if gone else [turn.reply]
        return "".join(LEFT_OUT if any(it.is_in(s) for it in gone) else s for s in sentences)

    return [(words, reply_of(turn)) for words, turn in zip(said, turns, strict=True)]


class _Gone:
    def __init__(self, text: str, speakers: set[str], is_erased: bool) -> None:
        self._terms = terms(text) - speakers
        self._least = min(SHORT_FACT_TERMS, len(self._terms)) if is_erased else len(self._terms)
        is_telling = is_erased or len(self._terms) <= SHORT_FACT_TERMS
        self._giveaways = (names(text) | numbers(text)) - speakers if is_telling else set()

    def is_in(self, sentence: str) -> bool:
        own = terms(sentence)
        return 0 < self._least <= len(own & self._terms) or bool(own & self._giveaways)

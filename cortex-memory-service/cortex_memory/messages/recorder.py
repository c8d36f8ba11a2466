"""Storing messages. They can be recalled on return, and wait in a queue for their facts."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from hashlib import blake2b
from uuid import UUID, uuid4

import orjson

from cortex_core.secret_mask import mask_secrets
from cortex_core.words import is_negated, terms
from cortex_memory.embedder import Embedder, Vectors
from cortex_memory.message_models import NewMessage, NewMessages, Stored
from cortex_memory.messages.sentences import split_parts, split_sentences
from cortex_memory.models import ANONYMOUS
from cortex_memory.store import barred_runs, messages, scopes, vectors
from cortex_memory.store.database import Connection, Database
from cortex_memory.store.messages import MessagePart, Queued
from cortex_memory.store.scopes import Locked
from cortex_memory.threads import Threads

LIVE_PARTS = 20  # A call with more is history being loaded, and its owner's live turns go first.
NAMELESS = {"user": "The user", "assistant": "Assistant", "system": "System"}


@dataclass(frozen=True)
class _Prepared:
    message: NewMessage
    key: str
    parts: list[list[str]]
    masked: int
    skipped: list[list[int]]  # For each part.


@dataclass(frozen=True)
class Recorder:
    db: Database
    embedder: Embedder
    threads: Threads

    async def store(self, new: NewMessages) -> Stored:
        prepared = await self.threads.run(_prepare, new)
        embedded = await self.embedder.embed(["".join(p) for it in prepared for p in it.parts])
        ids = await self.db.run(self._store, new, prepared, embedded)
        return Stored(ids=ids, masked=sum(it.masked for it in prepared))

    def _store(
        self, conn: Connection, new: NewMessages, prepared: list[_Prepared], embedded: Vectors
    ) -> list[UUID]:
        with scopes.transaction(conn):
            vectors.require_model(conn, self.embedder.name)
            locked = scopes.lock(conn, new.scopes)
            allowed = barred_runs.open_to(conn, new.source, locked)
            return [
                message_id
                for scope in locked
                for message_id in (
                    _store_in(conn, scope, new, prepared, embedded)
                    if scope in allowed
                    else [uuid4() for _ in prepared]
                )
            ]


def speaker_for(subject: str | None) -> str:
    if subject is None or subject.startswith(ANONYMOUS):
        return NAMELESS["user"]
    return subject.title() if subject.islower() and subject.replace(" ", "").isalpha() else subject


def _prepare(new: NewMessages) -> list[_Prepared]:
    prompt = split_sentences(new.answer.prompt) if new.answer else []
    instructions = [(terms(sentence), is_negated(sentence)) for sentence in prompt]

    def repeats_prompt(sentence: str) -> bool:
        own, negated = terms(sentence), is_negated(sentence)
        return any(own <= told and negated == denies for told, denies in instructions)

    prepared = []
    seen = Counter[str]()
    for number, message in enumerate(new.messages):
        text, masked = mask_secrets(message.content)
        parts = split_parts(text)
        echoing = instructions and message.role == "assistant"
        skipped = [[n for n, s in enumerate(p) if echoing and repeats_prompt(s)] for p in parts]
        said = orjson.dumps([new.subject, message.role, message.name, message.at, text])
        key = new.keys[number] if new.keys else blake2b(said, digest_size=8).hexdigest()
        seen[key] += 1
        if message.at and not new.keys and seen[key] > 1:  # A whole session may share one time.
            key = f"{key}+{seen[key]}"
        prepared.append(_Prepared(message, key, parts, masked, skipped))
    return prepared


def _store_in(
    conn: Connection, scope: Locked, new: NewMessages, prepared: list[_Prepared], embedded: Vectors
) -> list[UUID]:
    ids = _sent_before(conn, scope, new, prepared)
    conversation = new.conversation_id or str(new.source.execution_id or uuid4())
    now = datetime.now(UTC)
    parts, queued = [], []
    rows = iter(embedded)
    for number, it in enumerate(prepared):
        own_vectors = [next(rows) for _ in it.parts]
        if number in ids:
            continue
        ids[number] = uuid4()
        role = it.message.role
        answer = new.answer if role == "assistant" else None
        nameless = speaker_for(new.subject) if role == "user" else NAMELESS[role]
        for place, sentences in enumerate(it.parts):
            part = MessagePart(
                id=uuid4() if place else ids[number],
                message_id=ids[number],
                part=place,
                scope=scope.key,
                subject=new.subject,
                conversation_id=conversation,
                key=it.key,
                role=role,
                speaker=it.message.name or nameless,
                sentences=sentences,
                # Of two facts from one call, the later message's must be the newer.
                at=it.message.at or now - timedelta(microseconds=len(prepared) - number),
                time_zone=new.time_zone,
                source=new.source,
                by_agent=answer is not None,
                pool_derived=answer is not None and answer.saw_pool,
                masked=0 if place else it.masked,
            )
            parts.append((part, own_vectors[place]))
            if new.learn and role != "system" and len(it.skipped[place]) < len(sentences):
                recalled = answer.recalled if answer else []
                queued.append(Queued(part, it.skipped[place], recalled, new.metadata))
    messages.insert(conn, scope, parts)
    messages.queue(conn, queued, background=len(queued) > LIVE_PARTS)
    return [ids[number] for number in range(len(prepared))]


def _sent_before(
    conn: Connection, scope: Locked, new: NewMessages, prepared: list[_Prepared]
) -> dict[int, UUID]:
    """The stored messages that some of these repeat, by their place in the call.

    A key or a time tells a message from its like. Without either, "yes" may well be said twice,
    so only a call that begins as its conversation begins or ends is history sent again.
    """
    marked = {n: it.key for n, it in enumerate(prepared) if new.keys or it.message.at}
    known = messages.by_key(conn, scope.key, list(marked.values()), new.conversation_id)
    found = {number: known[key] for number, key in marked.items() if key in known}
    if new.conversation_id and len(marked) < len(prepared):
        keys = [it.key for it in prepared]
        count = None if len(keys) > 1 else 2
        stored = messages.latest_keys(conn, scope.key, new.conversation_id, count)
        return found | max(_from_start(keys, stored), _from_end(keys, stored), key=len)
    return found


def _from_start(keys: list[str], stored: list[tuple[str, UUID]]) -> dict[int, UUID]:
    """The whole history again. It may lack turns that the client has since replaced."""
    if len(keys) < 2 or keys[:2] != [key for key, _ in stored[:2]]:
        return {}
    found: dict[int, UUID] = {}
    for key, message_id in stored:
        if len(found) < len(keys) and key == keys[len(found)]:
            found[len(found)] = message_id
    return found


def _from_end(keys: list[str], stored: list[tuple[str, UUID]]) -> dict[int, UUID]:
    """The latest turns again."""
    known = [key for key, _ in stored]
    for size in range(min(len(keys), len(known)), 0, -1):
        if (size > 1 or len(known) == 1) and known[-size:] == keys[:size]:
            return dict(enumerate(message_id for _, message_id in stored[-size:]))
    return {}

"""What both clients can do with pools, memories, messages, documents and subjects."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal

from cortex_sdk.flows import Flow, ask, listing, operation, path, present
from cortex_sdk.models import (
    Action,
    Added,
    Conflict,
    Document,
    Json,
    Memory,
    Message,
    Pool,
    Recalled,
    Stored,
)

READING_SECONDS = 1_800  # The largest file takes minutes to embed.


def _written(value: Any) -> Any:
    return value.isoformat() if isinstance(value, datetime) else value


class MemoryOperations:
    @operation
    def list_pools(self) -> Flow[list[Pool]]:
        return [Pool.of(it) for it in (yield from listing(path("pools")))]

    @operation
    def create_pool(self, name: str, *, org_id: str | None = None) -> Flow[Pool]:
        return Pool.of(
            (yield from ask("POST", path("pools"), json=present(name=name, org_id=org_id)))
        )

    @operation
    def get_pool(self, pool_id: str) -> Flow[Pool]:
        return Pool.of((yield from ask("GET", path("pools", pool_id))))

    @operation
    def rename_pool(self, pool_id: str, name: str) -> Flow[Pool]:
        return Pool.of((yield from ask("PATCH", path("pools", pool_id), json={"name": name})))

    @operation
    def delete_pool(self, pool_id: str) -> Flow[None]:
        """With all that is in it."""
        yield from ask("DELETE", path("pools", pool_id))

    @operation
    def list_subjects(self, pool_id: str) -> Flow[dict[str, int]]:
        """The subjects with the most facts, and how many each has."""
        facets = yield from ask("GET", path("pools", pool_id, "facets"))
        return {it["value"]: it["count"] for it in facets["subjects"]}

    @operation
    def add_memory(
        self,
        pool_id: str,
        text: str,
        *,
        subject: str | None = None,
        category: str | None = None,
        metadata: Json | None = None,
    ) -> Flow[Added]:
        body = present(
            pool_id=pool_id, text=text, subject=subject, category=category, metadata=metadata
        )
        return Added.of((yield from ask("POST", path("memory"), json=body)))

    @operation
    def add_messages(
        self,
        pool_id: str,
        messages: Sequence[Mapping[str, Any]],
        *,
        subject: str | None = None,
        conversation_id: str | None = None,
        time_zone: str | None = None,
        learn: bool = True,
    ) -> Flow[Stored]:
        """Each has `role` and `content`, and may have `name` and `at`.

        They can be recalled on return. Their facts follow, unless `learn` is false.
        """
        body = present(
            pool_id=pool_id,
            messages=[{name: _written(value) for name, value in it.items()} for it in messages],
            subject=subject,
            conversation_id=conversation_id,
            time_zone=time_zone,
            learn=learn,
        )
        return Stored.of((yield from ask("POST", path("memory", "messages"), json=body)))

    @operation
    def recall(
        self,
        pool_id: str,
        query: str,
        *,
        subject: str | None = None,
        limit: int = 10,
        as_of: datetime | None = None,
    ) -> Flow[list[Recalled]]:
        """Facts, messages and passages, best first, by the ranking that agents get."""
        body = present(
            pool_id=pool_id, query=query, subject=subject, limit=limit, as_of=_written(as_of)
        )
        found = yield from ask("POST", path("memory", "recall"), json=body)
        return [Recalled.of(it) for it in found["items"]]

    @operation
    def search_memories(
        self,
        pool_id: str,
        query: str | None = None,
        *,
        subject: str | None = None,
        limit: int | None = 10,
    ) -> Flow[list[Memory]]:
        """Best first, or without a query newest first. A limit of None gives all."""
        found = yield from listing(path("memory"), limit, pool_id=pool_id, q=query, subject=subject)
        return [Memory.of(it) for it in found]

    @operation
    def import_memories(self, pool_id: str, items: Sequence[Mapping[str, Any]]) -> Flow[Json]:
        """Up to 10,000 facts. Each takes what `add_memory` does, and `created_at`."""
        written = [{name: _written(value) for name, value in it.items()} for it in items]
        body = {"pool_id": pool_id, "items": written}
        return (yield from ask("POST", path("memory", "import"), json=body))

    @operation
    def get_memory(self, memory_id: str) -> Flow[Memory]:
        return Memory.of((yield from ask("GET", path("memory", memory_id))))

    @operation
    def edit_memory(
        self,
        memory_id: str,
        *,
        text: str | None = None,
        subject: str | None = None,
        category: str | None = None,
        metadata: Json | None = None,
        status: Literal["active", "retired"] | None = None,
    ) -> Flow[Memory]:
        """What is None stays as it is."""
        body = present(
            text=text, subject=subject, category=category, metadata=metadata, status=status
        )
        return Memory.of((yield from ask("PATCH", path("memory", memory_id), json=body)))

    @operation
    def list_messages(
        self,
        pool_id: str,
        *,
        subject: str | None = None,
        conversation_id: str | None = None,
        limit: int | None = 50,
    ) -> Flow[list[Message]]:
        """Newest first. A limit of None gives all."""
        wanted = {"pool_id": pool_id, "subject": subject, "conversation_id": conversation_id}
        return [
            Message.of(it)
            for it in (yield from listing(path("memory", "messages"), limit, **wanted))
        ]

    @operation
    def erase_message(self, message_id: str) -> Flow[None]:
        """With the facts that rest on it alone."""
        yield from ask("DELETE", path("memory", "messages", message_id))

    @operation
    def erase_memory(self, memory_id: str) -> Flow[None]:
        yield from ask("DELETE", path("memory", memory_id))

    @operation
    def put_document(
        self,
        pool_id: str,
        name: str,
        content: bytes | str,
        *,
        subject: str | None = None,
        origin: str | None = None,
    ) -> Flow[Json]:
        """The same name again is a new version. It can be recalled on return."""
        encoding = "utf-8" if isinstance(content, str) else None
        asked = present(subject=subject, origin=origin, encoding=encoding)
        address = path("pools", pool_id, "documents", name)
        return (
            yield from ask("PUT", address, content=content, params=asked, timeout=READING_SECONDS)
        )

    @operation
    def list_documents(self, pool_id: str, *, subject: str | None = None) -> Flow[list[Document]]:
        found = yield from listing(path("pools", pool_id, "documents"), subject=subject)
        return [Document.of(it) for it in found]

    @operation
    def get_document(
        self, pool_id: str, name: str, *, subject: str | None = None, version: int | None = None
    ) -> Flow[Document]:
        address, asked = (
            path("pools", pool_id, "documents", name),
            present(subject=subject, version=version),
        )
        return Document.of((yield from ask("GET", address, params=asked)))

    @operation
    def remove_document(self, pool_id: str, name: str, *, subject: str | None = None) -> Flow[None]:
        """It is no longer recalled or listed. Its versions stay."""
        asked = present(subject=subject, keep_history="true")
        yield from ask("DELETE", path("pools", pool_id, "documents", name), params=asked)

    @operation
    def erase_document(self, pool_id: str, name: str, *, subject: str | None = None) -> Flow[None]:
        """With every version."""
        yield from ask(
            "DELETE", path("pools", pool_id, "documents", name), params=present(subject=subject)
        )

    @operation
    def summarize_subject(self, subject: str, *, pool_id: str | None = None) -> Flow[Json]:
        """What `erase_subject` would remove, and what it would leave."""
        asked = present(subject=subject, pool_id=pool_id)
        return (yield from ask("GET", path("subjects", "summary"), params=asked))

    @operation
    def export_subject(self, subject: str, *, pool_id: str | None = None) -> Flow[Json]:
        """Their memories, runs and files, from one pool or from all that you can edit."""
        asked = present(subject=subject, pool_id=pool_id)
        return (yield from ask("GET", path("subjects", "export"), params=asked))

    @operation
    def erase_subject(self, subject: str, *, pool_id: str | None = None) -> Flow[None]:
        yield from ask("DELETE", path("subjects"), params=present(subject=subject, pool_id=pool_id))

    @operation
    def list_conflicts(self, pool_id: str) -> Flow[list[Conflict]]:
        """Those that are open."""
        return [Conflict.of(it) for it in (yield from listing(path("conflicts"), pool_id=pool_id))]

    @operation
    def resolve_conflict(
        self, conflict_id: str, action: Action, text: str | None = None
    ) -> Flow[Conflict]:
        """`text` is for a merge. Without it, Cortex words the merged fact."""
        address, body = path("conflicts", conflict_id, "resolve"), present(action=action, text=text)
        return Conflict.of((yield from ask("POST", address, json=body)))

"""Attachments, and who may reach them."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from hashlib import sha256
from uuid import UUID

from cortex_core.db.connection import Database
from cortex_core.errors import Forbidden, NotFound
from cortex_core.files.contents import Contents, Document
from cortex_core.files.reader import read_file
from cortex_core.text import read_id, storable
from cortex_workspace.accounts.models import User
from cortex_workspace.attachments.models import Attachment
from cortex_workspace.attachments.org_access import FILE_LISTS

SHOWN = ", ".join(Attachment.model_fields)
PREVIEW_CHARS = 1_000
MAX_NAME_CHARS = 150


@dataclass(frozen=True)
class Attachments:
    db: Database

    async def add(
        self,
        user: User,
        name: str,
        data: bytes,
        encoding: str | None = None,
        sender_id: UUID | None = None,
    ) -> Attachment:
        """`sender_id` is the key or the visitor that sent it in the person's name."""
        name = _plain_name(name)
        contents = await read_file(name, data, encoding)
        texts = [document.text for document in contents.documents]
        (row,) = await self.db.fetch(
            f"""
            INSERT INTO cortex.attachments (owner_id, name, kind, size, digest, characters, files,
                left_out, preview, documents, image_url, sender_id)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
            RETURNING {SHOWN}
            """,
            user.id,
            name,
            "image" if contents.image_url else "text",
            len(data),
            sha256(data).hexdigest(),
            sum(map(len, texts)),
            len(texts) or 1,
            contents.left_out,
            texts[0][:PREVIEW_CHARS] if texts else "",
            [document.model_dump(exclude_defaults=True) for document in contents.documents],
            contents.image_url,
            sender_id,
        )
        return Attachment(**row)

    async def find(
        self, user: User, ids: Collection[UUID], space: UUID | None = None
    ) -> dict[UUID, Attachment]:
        """Those that the user may use. The one place where that is checked.

        `space` narrows it to the files of one org, or with the user's id to their own.
        """
        if not ids:
            return {}
        query = f"""
            SELECT {SHOWN} FROM cortex.attachments WHERE id = ANY($1) AND (owner_id = $2
                OR org_ids && ARRAY(SELECT org_id FROM cortex.members WHERE user_id = $2))
                AND ($3::uuid IS NULL OR $3 = ANY(org_ids || owner_id))
        """
        rows = await self.db.fetch(query, list(ids), user.id, space)
        return {row["id"]: Attachment(**row) for row in rows}

    async def open(self, user: User, ids: Sequence[UUID]) -> list[Attachment]:
        """All of them, in order and once each, or none."""
        found = await self.find(user, ids)
        if len(found) < len(set(ids)):
            raise NotFound("attachment")
        return [found[attachment_id] for attachment_id in dict.fromkeys(ids)]

    async def require_sent_by(self, sender_id: UUID, ids: Sequence[str]) -> None:
        wanted = list({read_id(text, "attachment") for text in ids})
        query = "SELECT count(*) FROM cortex.attachments WHERE id = ANY($1) AND sender_id = $2"
        if wanted and await self.db.fetchval(query, wanted, sender_id) < len(wanted):
            raise NotFound("attachment")

    async def contents(self, ids: Sequence[UUID]) -> dict[UUID, Contents]:
        """Of those that still exist, in order. Access has been checked before."""
        rows = await self.db.fetch(
            """
            SELECT id, documents, image_url, left_out
            FROM unnest($1::uuid[]) WITH ORDINALITY AS wanted(id, place)
            JOIN cortex.attachments USING (id) ORDER BY place
            """,
            ids,
        )
        return {row["id"]: Contents(**row) for row in rows}

    async def rewrite(self, attachment_id: UUID, document: Document) -> None:
        """Put this in place of its one text. Access has been checked before."""
        await self.db.execute(
            """
            WITH vectors AS (DELETE FROM cortex.attachment_vectors WHERE attachment_id = $1)
            UPDATE cortex.attachments SET documents = $2, preview = $3 WHERE id = $1
            """,
            attachment_id,
            [document.model_dump(exclude_defaults=True)],
            document.text[:PREVIEW_CHARS],
        )

    async def delete(self, user: User, attachment: Attachment) -> None:
        query = "DELETE FROM cortex.attachments WHERE id = $1 AND owner_id = $2 RETURNING true"
        if not await self.db.fetchval(query, attachment.id, user.id):
            raise Forbidden("Only the person who uploaded this file can delete it.")

    async def release(self, ids: Collection[UUID], subject: str | None = None) -> None:
        """Delete those that no canvas holds. A trigger about `subject` does not count."""
        await self.db.execute(
            """
            WITH file AS (SELECT id, owner_id, org_ids FROM cortex.attachments WHERE id = ANY($1)),
            held AS MATERIALIZED ( -- Each canvas is read once, however many files there are.
                SELECT named #>> '{}' AS file_id, owner_id, org_id FROM cortex.canvases,
                    jsonb_path_query(graph, '$.nodes[*].config') AS config,
                    unnest($3::text[]) AS list, jsonb_path_query(config -> list, '$[*]') AS named
                WHERE (owner_id = ANY(ARRAY(SELECT DISTINCT owner_id FROM file))
                        OR org_id = ANY(ARRAY(SELECT DISTINCT unnest(org_ids) FROM file)))
                    AND ($2::text IS NULL OR config ->> 'subject' IS DISTINCT FROM $2)
            )
            DELETE FROM cortex.attachments WHERE id IN (
                SELECT id FROM file WHERE NOT EXISTS (
                    SELECT FROM held WHERE file_id = file.id::text
                        AND (held.owner_id = file.owner_id OR held.org_id = ANY(file.org_ids))))
            """,
            list(ids),
            subject,
            FILE_LISTS if subject is None else ["attachment_ids"],
        )


def _plain_name(name: str) -> str:
    """Without folders that climb or start at a root, and on one line. The suffix is kept."""
    name = unicodedata.normalize("NFC", " ".join(storable(name).split())).replace("\\", "/")
    if re.match(r"/|[A-Za-z]:/", name) or "../" in name:
        name = name.rpartition("/")[2]
    return name[-MAX_NAME_CHARS:] or "file"

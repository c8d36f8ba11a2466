"""Every method of the interface, and its errors, in this process and over HTTP."""

from uuid import uuid4

import pytest

from cortex_core.db.cursors import BadCursor
from cortex_core.errors import InvalidRequest, NotFound
from cortex_core.files.contents import Document
from cortex_core.files.passages import searched_text, with_passages
from cortex_memory.document_models import DocumentName, NewDocument
from cortex_memory.errors import AlreadyResolved
from cortex_memory.message_models import OldRun, PastTurn
from cortex_memory.models import Listing, MemoryVersion, Recall, SubjectPool
from cortex_memory.proxy import METHODS, wrapped
from cortex_testing.memory import PERSON, Pool, new_scope, texts

OLD, NEW, OTHER = "Priya lives in Lisbon.", "Priya lives in Porto.", "返金には五日かかります。"


async def test_a_pools_life_uses_every_method(memory, models):
    used = set()

    async def noting(name, call):
        used.add(name)
        return await call()

    memory = wrapped(memory, noting)
    pool = Pool(memory)
    scope = pool.scope
    models.judge_with(
        lambda a, b: "contradiction" if "lives" in a and "lives" in b else "compatible"
    )

    await pool.seed(OLD, subject="priya")
    other = (await pool.add(OTHER)).memory
    run = await pool.run(models, NEW, subject="priya")
    [conflict] = (await memory.learned(run, wait=5)).conflicts
    assert [conflict] == await pool.conflicts() == [await memory.get_conflict(conflict.id)]
    assert await memory.get_conflict(uuid4()) is None
    assert {OLD, NEW} <= set(texts(await pool.recall("Where is Priya?", subject="priya")))
    assert texts((await memory.run_memory(run)).added) == [NEW]
    assert len((await pool.lineage(conflict.b)).reads) == 1
    assert [facet.value for facet in (await memory.facets(scope)).subjects] == ["priya"]
    assert (await memory.health(scope)).memories == 3
    network = await memory.network(Listing(scope=scope), around=None)
    assert conflict.id in [link.conflict_id for link in network.links]

    [said] = await pool.messages()
    assert await memory.get_message(said.id) == said
    assert await memory.unlearned(scope) == []
    assert [quote.message for quote in await memory.quotes([conflict.b.id])] == [said]
    assert await memory.runs_to_recheck(scope) == {}
    await memory.recheck({other.id: [OldRun(input=OLD, output="", at=said.at)]})
    await memory.retry_stuck(scope)
    await memory.withdraw_answers(run, [said.id])  # A person's words are no answer.

    models.merge = '{"text": "Priya moved from Lisbon to Porto."}'
    assert (await memory.draft_merge(conflict.id)).text == "Priya moved from Lisbon to Porto."
    assert (await pool.resolve(conflict, "keep_b")).kept_id == conflict.b.id
    assert (await memory.undo_resolution(conflict.id, PERSON)).resolution is None
    await memory.undo_run(run, by=PERSON)
    await pool.edit(other, text="Refunds take five days.")
    wording = await memory.wording([MemoryVersion(id=other.id, version=1)], (conflict.id,))
    assert wording.memories[other.id][1] == OTHER
    await memory.set_newest_wins(scope, True)
    assert (await pool.stats()).newest_wins

    text = with_passages(Document(name="rules.txt", text="Dogs must be kept on a lead."))
    assert await memory.prepare_passages(scope, [searched_text(text, *text.passages)]) == 1
    await memory.put_document(scope, NewDocument(document=text), PERSON)
    [entry] = (await memory.list_documents(scope, None, 10, None)).items
    named = DocumentName(scope=scope, name=entry.name)
    assert (await memory.get_document(named, None, None)).sections == [text.text]
    asked = Recall(scopes=[scope], query="dogs", subject=None, limit=1, reader=PERSON)
    [passage] = await memory.recall(asked)
    assert await memory.cited("Keep dogs on a lead.", [passage.id]) == [passage.id]
    await memory.remove_document(named, PERSON)
    assert (await memory.list_documents(scope, None, 10, None)).items == []
    await memory.erase_document(named)
    assert await memory.get_passages([passage.id]) == []
    dogs, rent = await memory.rank_attachment(uuid4(), [text.text, "Rent is due."], {"puppy": 1})
    assert dogs > rent

    copy, adopter = Pool(memory), Pool(memory)
    assert (await copy.load(*await pool.export())).added == 4
    await memory.adopt([other.id], adopter.scope, PERSON)
    assert [found.scope for found in await memory.get_many([other.id])] == [adopter.scope.key]
    moved = Pool(memory, copy.scope.model_copy(update={"owner_id": uuid4()}))
    await memory.move_pool(copy.scope, moved.scope)
    assert (await copy.count(), await moved.count()) == (0, 2)

    await memory.erase([other.id])
    await memory.erase_message(said.id)
    assert await memory.get_message(said.id) is None
    [(words, _)] = await memory.correct_turns(
        [PastTurn(said=said.text, reply="", said_ids=[said.id])]
    )
    assert said.text not in words
    assert await memory.is_outdated([MemoryVersion(id=other.id, version=2)])
    [held] = await memory.count_subject([SubjectPool(pool=moved.scope)], "priya")
    assert (held.facts, held.messages) == (2, 1)
    await memory.erase_subject([SubjectPool(pool=moved.scope)], "priya")
    await memory.bar_runs([(run, adopter.scope.pool_id)])
    await memory.erase_scopes([adopter.scope])
    assert texts(await moved.listed()) == ["Refunds take five days."]
    await memory.erase_all(moved.scope.owner_id)
    await memory.erase_pool(scope.owner_id, scope.pool_id, keep_settings=True)
    assert [await it.count() for it in (pool, moved, adopter)] == [0, 0, 0]
    assert used == METHODS.keys()


async def test_errors_keep_their_class_and_their_words(memory, pool, models):
    models.judge_with("contradiction")
    await pool.seed(OLD)
    [conflict] = (await pool.add(NEW)).conflicts
    await pool.resolve(conflict, "dismiss")

    with pytest.raises(AlreadyResolved) as second:
        await pool.resolve(conflict, "keep_a")
    with pytest.raises(NotFound) as unknown:
        await memory.lineage(uuid4(), None)
    with pytest.raises(BadCursor):
        await memory.export_records(new_scope(), "not a cursor")
    for broken in ("a\x00b", "a\ud800b"):
        with pytest.raises(InvalidRequest, match="NUL or a broken character"):
            await pool.add(broken)

    assert (second.value.status, str(second.value)) == (409, str(AlreadyResolved()))
    assert (unknown.value.code, str(unknown.value)) == ("not_found", str(NotFound("memory")))

from asyncio import to_thread

from fastapi import APIRouter

from cortex_api.access import (
    Caller,
    Editing,
)
from cortex_api.canvases import Canvas
from cortex_api.examples.catalog import Example, examples
from cortex_api.http.pages import Paging
from cortex_api.services import Cortex
from cortex_api.triggers import in_a_zone
from cortex_core.errors import NotFound
from cortex_core.files.reader import read_file
from cortex_core.schema import Page
from cortex_memory.document_models import NewDocument
from cortex_memory.models import Source
from cortex_memory.scopes import Scope

router = APIRouter(prefix="/examples", tags=["examples"])


@router.get("", response_model_exclude_unset=True)
async def list_examples(_: Caller, paging: Paging) -> Page[Example]:
    return paging.of(list((await to_thread(examples)).values()))


@router.post("/{example_id}/use", response_model_exclude_unset=True)
async def use_example(
    example_id: str,
    caller: Caller,
    editing: Editing,
    cortex: Cortex,
    org_id: str | None = None,
    time_zone: str | None = None,
) -> Canvas:
    """Make a new canvas from the example, with its starting memories, sample files and cases.

    If it has a schedule, that is in `time_zone`, or else in the caller's own.
    """
    example = (await to_thread(examples)).get(example_id)
    if example is None:
        raise NotFound("example")
    home = await editing.home(org_id)
    schedule = example.schedule and await in_a_zone(
        cortex, caller, example.schedule.model_copy(update={"time_zone": time_zone})
    )
    names = dict.fromkeys(name for names in example.files.values() for name in names)
    files = {
        name: await cortex.attachments.add(caller, name, await to_thread(example.sample, name))
        for name in names
    }
    graph = example.graph.document()
    trigger = next(node for node in graph["nodes"] if node["kind"] == "trigger")
    for field, listed in example.files.items():
        trigger["config"][field] = [str(files[name].id) for name in listed]
    canvas = await cortex.canvases.create(caller, home, example.name, graph)
    try:
        pool = Scope(owner_id=home or caller.id, pool_id=canvas.id)
        source = Source(kind="example", name=example.name)
        await cortex.memory.seed(pool, [memory.dated() for memory in example.memories], source)
        for name in example.documents:
            read = await read_file(name, await to_thread(example.sample, name), "utf-8")
            await cortex.memory.put_document(pool, NewDocument(document=read.documents[0]), source)
        for cases in example.case_sets:
            await cortex.evaluations.sets.create(caller, canvas, cases)
    except Exception:
        await cortex.canvases.delete(caller, canvas)  # Without its memories it would only mislead.
        await cortex.attachments.release([file.id for file in files.values()])
        raise
    if schedule and cortex.tools.enabled:
        await cortex.triggers.create(caller, canvas, schedule)
    return Canvas.of(canvas)

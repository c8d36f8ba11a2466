"""Stream an agent's draft as it is written, and approve it with a signature added."""

import asyncio

from cortex_sdk import AsyncCortex

GRAPH = {
    "nodes": [
        {"id": "start", "kind": "trigger"},
        {"id": "draft", "kind": "agent", "config": {"prompt": "Draft a one-line reply."}},
        {"id": "check", "kind": "approval"},
        {"id": "reply", "kind": "output"},
    ],
    "edges": [
        {"kind": "message", "source": "start", "target": "draft"},
        {"kind": "message", "source": "draft", "target": "check"},
        {"kind": "message", "source": "check", "target": "reply"},
    ],
}


async def main() -> None:
    async with AsyncCortex() as cortex:
        canvas = await cortex.create_canvas("Checked reply", GRAPH)
        async for event in cortex.events(await cortex.start(canvas.id, "Are you open on Sunday?")):
            if event.type == "AGENT_THINKING":
                print(event["text"], end="", flush=True)
            elif event.type == "APPROVAL_REQUESTED":
                asked = event["approval"]
                signed = f"{asked['arguments']['text']}\n\nFernhollow Bakery"
                await cortex.decide(asked["id"], "approve", {"text": signed})
            elif event.type == "EXECUTION_COMPLETE":
                print(f"\n\nApproved:\n{event['output']}")


asyncio.run(main())

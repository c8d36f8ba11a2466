"""Paraphrased questions about real documentation: Node.js's API, which is not included."""

import os
from pathlib import Path
from statistics import fmean

from pydantic import BaseModel

from benchmarks.memory.installation import Pool
from benchmarks.memory.sets import DATA, read_lines, read_text, share
from benchmarks.speed.cortex import Person
from cortex_core.text import estimated_tokens

USUAL_FOLDER = "/usr/share/doc/nodejs/api"
BEST = 5
MOST_TOKENS = 3_000


class Question(BaseModel):
    file: str
    question: str
    headings: list[str]  # A passage of that file answers it if its heading holds one of these.


async def measure(person: Person, file: Path, show: bool) -> list[str]:
    """A set of ours is asked of the files of both sets, so that the pool is the same."""
    questions = read_lines(file, Question)
    sets = DATA.glob("*-documents.jsonl") if (DATA / file.name).exists() else [file]
    folder, pool = Path(os.environ.get("DOCUMENTS", USUAL_FOLDER)), await Pool.new(person)
    for name in sorted({it.file for each in sets for it in read_lines(each, Question)}):
        await person.put_document(pool.id, name, read_text(folder / name).encode())

    answered, sent = 0, []
    for asked in questions:
        found = await pool.recall(asked.question, limit=BEST, tokens=MOST_TOKENS)
        headings = [it["heading"] or "" for it in found if it["document"] == asked.file]
        is_answered = any(wanted in it for wanted in asked.headings for it in headings)
        answered += is_answered
        sent.append(sum(estimated_tokens(it["text"]) for it in found))
        if show and not is_answered:
            print(asked.question, *(it["heading"] for it in found), sep="\n    ")
    return [
        f"Answering passage among the best {BEST}: {share(answered, len(questions))}",
        f"Tokens sent: {fmean(sent):.0f} on average, {max(sent)} at most",
    ]

"""Following evaluations to their end, and reporting them to a person and to CI."""

import asyncio
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

from cortex_cli.client.output import note
from cortex_sdk import AsyncCortex, CortexError, Evaluation

Json = dict[str, Any]

CANCEL_SECONDS = 30
MOST_SHOWN_CHARS = 300
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
SHOULD = {
    "contains": "contain",
    "not_contains": "not contain",
    "equals": "be",
    "not_equals": "not be",
    "starts_with": "start with",
    "ends_with": "end with",
    "gt": "be more than",
    "gte": "be at least",
    "lt": "be less than",
    "lte": "be at most",
    "model": "meet",
    "recalled": "recall",
    "not_recalled": "not recall",
    "learned": "learn",
    "not_learned": "not learn",
    "not_stored": "not store",
}
ABOUT_MEMORY = ("recalled", "learned", "stored")


@dataclass(frozen=True)
class Report:
    evaluation: Evaluation
    cases: list[Json]

    def lines(self) -> Iterator[str]:
        for case in self.cases:
            yield f"{case['result']:<7}{case['name']}"
            for turn in (it for it in case["turns"] if it["result"] != "passed"):
                yield from (f"       {fault}" for fault in _faults(case, turn))
                if turn["output"]:
                    yield f"       It answered: {_short(turn['output'])}"
        done = self.evaluation
        cost = f", ${done.cost_usd:.4f}" if done.cost_usd else ""
        spent = f"{done.duration_ms / 1000:.1f} s, {done.tokens:,} tokens{cost}"
        yield f"{done.name}: {done.passed:,} of {done.cases:,} passed ({spent})."


async def see_through(cortex: AsyncCortex, started: Evaluation) -> Report:
    try:
        evaluation = await cortex.wait_for_evaluation(started.id)
    except asyncio.CancelledError:
        with suppress(CortexError, TimeoutError):
            await asyncio.wait_for(cortex.cancel_evaluation(started.id), CANCEL_SECONDS)
            note("The evaluation was stopped.")
        raise
    return Report(evaluation, await cortex.case_results(started.id))


def as_junit(reports: Sequence[Report]) -> str:
    root = ElementTree.Element("testsuites")
    for report in reports:
        done = report.evaluation
        counts = {"tests": done.cases, "failures": done.failed, "errors": done.errors}
        totals = {name: str(count) for name, count in counts.items()}
        suite = ElementTree.SubElement(
            root, "testsuite", totals, name=done.name, time=str(done.duration_ms / 1000)
        )
        for case in report.cases:
            test = ElementTree.SubElement(
                suite,
                "testcase",
                classname=f"{done.canvas_name}.{done.name}",
                name=f"{case['number']}. {case['name']}",
                time=str(case["duration_ms"] / 1000),
            )
            if faults := [it for turn in case["turns"] for it in _faults(case, turn)]:
                kind = "failure" if case["result"] == "failed" else "error"
                ElementTree.SubElement(test, kind, message=faults[0]).text = "\n".join(faults)
            outputs = (turn["output"] or "" for turn in case["turns"])
            ElementTree.SubElement(test, "system-out").text = "\n\n".join(outputs)
    ElementTree.indent(root)
    written = ElementTree.tostring(root, "utf-8", xml_declaration=True).decode()
    return NOT_IN_XML.sub("\ufffd", written)


def _faults(case: Json, turn: Json) -> list[str]:
    if turn["result"] == "passed":
        return []
    unhandled = (it for it in turn["failures"] if not it["handled"])
    faults = [turn["error"], *(f"{it['name']} failed: {it['message']}" for it in unhandled)]
    faults += (_unmet(it) for it in turn["findings"] if not (it["passed"] or turn["error"]))
    place = f"Turn {case['turns'].index(turn) + 1}: " * (len(case["turns"]) > 1)
    return [place + fault for fault in dict.fromkeys(faults) if fault]


def _unmet(finding: Json) -> str:
    check = finding["check"]
    what = f"The field “{check['field']}”" if check["field"] else "The output"
    what = "It" if check["op"].endswith(ABOUT_MEMORY) else what
    return (
        f"{what} should {SHOULD[check['op']]} “{_short(check['value'])}”. {finding['note']}".strip()
    )


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= MOST_SHOWN_CHARS else f"{line[:MOST_SHOWN_CHARS]}…"

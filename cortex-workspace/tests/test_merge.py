from copy import deepcopy

import pytest

from cortex_engine.graph.models import MAX_ATTACHMENTS
from cortex_testing.graphs import cases, graph
from cortex_workspace.canvases.merge import Merge

BASE = graph("start a b out")


def changed(*changes):
    drawing = deepcopy(BASE)
    for change in changes:
        change(drawing, {node["id"]: node for node in drawing["nodes"]})
    return drawing


def move(node_id, x, y=0):
    return lambda _, nodes: nodes[node_id].update(position={"x": x, "y": y})


def configure(node_id, **config):
    return lambda _, nodes: nodes[node_id]["config"].update(config)


def add(node_id, **fields):
    return lambda drawing, _: drawing["nodes"].append({"id": node_id, "kind": "agent", **fields})


def connect(source, target, **fields):
    edge = {"kind": "message", "source": source, "target": target, **fields}
    return lambda drawing, _: drawing["edges"].append(edge)


def remove(node_id):
    def change(drawing, nodes):
        drawing["nodes"].remove(nodes[node_id])
        drawing["edges"] = [edge for edge in drawing["edges"] if node_id not in edge.values()]

    return change


@pytest.mark.parametrize(
    ("mine", "theirs"),
    [
        (move("a", 5), add("c")),
        (move("a", 5), configure("a", prompt="New")),
        (configure("a", model="m"), configure("a", prompt="New")),
        (remove("a"), move("b", 5)),
        (connect("a", "out"), connect("start", "b")),
        (move("a", 5), move("a", 5)),
    ],
)
def test_changes_to_different_things_both_survive(mine, theirs):
    merge = Merge()

    assert merge.graph(BASE, changed(mine), changed(theirs)) == changed(theirs, mine)
    assert not merge.clashes


def test_an_edge_that_both_drew_is_there_once():
    merge, mine = Merge(), changed(connect("a", "out", id="1"))

    assert merge.graph(BASE, mine, changed(connect("a", "out", id="2"))) == mine
    assert not merge.clashes


@pytest.mark.parametrize(
    ("mine", "theirs", "node_id"),
    [
        (configure("a", prompt="Mine"), configure("a", prompt="Theirs"), "a"),
        (configure("a", prompt="Mine"), remove("a"), "a"),
        (remove("a"), move("a", 5), "a"),
        (connect("a", "out"), remove("a"), "a"),
        (remove("a"), connect("a", "out"), "a"),
        (add("c", name="Mine"), add("c", name="Theirs"), "c"),
    ],
)
def test_changes_to_one_thing_clash_and_the_result_has_mine(mine, theirs, node_id):
    merge, own = Merge(), changed(mine)

    merged = merge.graph(BASE, own, changed(theirs))

    assert list(merge.node_ids) == [node_id]
    assert sorted(merged["nodes"], key=str) == sorted(own["nodes"], key=str)
    ids = {node["id"] for node in merged["nodes"]}
    assert all({edge["source"], edge["target"]} <= ids for edge in merged["edges"])


def test_a_position_is_never_half_of_each():
    merge, base = Merge(), changed(move("a", 0, 0))

    merge.graph(base, changed(move("a", 5, 0)), changed(move("a", 0, 5)))

    assert list(merge.node_ids) == ["a"]


def with_cases(text):
    """`a=1 b=2` has the case "a" for texts that contain "1", and so on."""
    pairs = (word.split("=") for word in text.split())
    return changed(configure("a", **cases(**{label: ("contains", it) for label, it in pairs})))


@pytest.mark.parametrize(
    ("mine", "theirs", "merged"),
    [
        ("a=9 b=2", "a=1 b=8", "a=9 b=8"),
        ("x=1 b=2", "a=9 y=2", "x=9 y=2"),
        ("a=1 b=2 c=3", "a=1 b=2 d=4", "a=1 b=2 d=4 c=3"),
        ("b=2", "a=1 b=8", "b=8"),
        ("a=9 b=2", "b=2 a=1", "b=2 a=9"),
        ("a=9 b=2", "a=8 b=2", None),
        ("a=1", "a=1 b=8", None),
        ("x=1 b=2", "a=1 b=2 x=3", None),
    ],
)
def test_a_branch_is_merged_case_by_case(mine, theirs, merged):
    merge = Merge()

    result = merge.graph(with_cases("a=1 b=2"), with_cases(mine), with_cases(theirs))

    assert result == with_cases(merged or mine)
    assert list(merge.node_ids) == ([] if merged else ["a"])


def test_files_that_each_side_attached_are_all_kept_unless_they_are_too_many():
    def attach(*ids):
        return changed(configure("start", attachment_ids=list(ids)))

    merge = Merge()

    assert merge.graph(BASE, attach("mine"), attach("theirs")) == attach("theirs", "mine")
    assert not merge.clashes
    assert merge.graph(BASE, attach("mine"), attach(*range(MAX_ATTACHMENTS))) == attach("mine")
    assert list(merge.node_ids) == ["start"]

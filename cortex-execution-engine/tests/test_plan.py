from uuid import uuid4

import pytest

from cortex_engine.graph.models import MAX_NODES, Graph
from cortex_engine.graph.plan import make_plan
from cortex_engine.graph.problems import InvalidGraph
from cortex_testing.graphs import cases, graph

CANVAS = uuid4()


def plan(drawing):
    return make_plan(Graph.model_validate(drawing), CANVAS)


def with_parts(drawing, nodes=(), edges=()):
    return {"nodes": [*drawing["nodes"], *nodes], "edges": [*drawing["edges"], *edges]}


SIMPLE = graph("start a out")
YES = {"route": cases(yes=("contains", "yes"))}


@pytest.mark.parametrize(
    ("drawing", "words", "node_ids"),
    [
        (graph("start writer critic writer", "critic out"), "cycle", {"writer", "critic"}),
        (graph("start a a out"), "itself", {"a"}),
        (
            graph("start late early out", memory={"late": {"after_writers": True}, "early": {}}),
            "wait for each other",
            {"late", "early"},
        ),
        (graph("a out"), "Add a trigger", set()),
        (graph("start"), "nothing to run", set()),
        (graph("start a", "out"), "Nothing leads", {"out"}),
        (graph("start a out b"), "wrong way", {"out", "b"}),
        (graph("a start out"), "wrong way", {"a", "start"}),
        (graph("start a pool"), "memory edges only", {"a", "pool"}),
        (graph("start a out", memory={"start": {}}), "an agent and a pool", {"start", "pool"}),
        (graph("start route:else out"), "has no cases", {"route"}),
        (graph("start route out", config=YES), "has no case.", {"route", "out"}),
        (graph("start route:no out", config=YES), "which is gone", {"route", "out"}),
        (
            graph("start route:big out", config={"route": cases(big=("gt", "many"))}),
            "needs a number",
            {"route"},
        ),
        (graph("start loop out"), "has no canvas", {"loop"}),
        (graph("start a out", "gate out"), "Nothing leads", {"gate"}),
        (
            graph("start a out", config={"a": {"output_schema": {"type": "thing"}}}),
            "output schema",
            {"a"},
        ),
        (
            graph("start a out", config={"a": {"output_schema": {"$ref": "other.json"}}}),
            "fetches no schemas",
            {"a"},
        ),
        (with_parts(SIMPLE, [{"id": "a", "kind": "agent"}]), "2 nodes have the id", {"a"}),
        (with_parts(SIMPLE, [{"id": "t", "kind": "trigger"}]), "Keep one", {"start", "t"}),
        (
            with_parts(SIMPLE, edges=[{"kind": "message", "source": "a", "target": "ghost"}]),
            "ghost",
            {"a"},
        ),
    ],
)
def test_a_graph_that_cannot_run_is_refused_with_its_nodes_named(drawing, words, node_ids):
    with pytest.raises(InvalidGraph) as refusal:
        plan(drawing)

    (problem,) = refusal.value.problems
    assert words in problem.message
    assert set(problem.node_ids) == node_ids
    assert all(node_id in str(refusal.value) for node_id in node_ids)


def test_memory_edges_set_no_order_unless_marked():
    unmarked = plan(graph("start", memory={"a": {}, "b": {}}))
    marked = plan(
        graph(
            "start",
            memory={
                "writer": {},
                "reader": {"access": "read"},
                "late": {"after_writers": True},
                "also_late": {"after_writers": True},
            },
        )
    )

    assert unmarked.ancestors("a") == unmarked.ancestors("b") == set()
    assert marked.ancestors("late") & marked.nodes.keys() == {"writer"}


def test_a_memory_edge_may_be_drawn_from_the_pool():
    edge = {"kind": "memory", "source": "pool", "target": "a", "access": "read"}

    drawn = plan(with_parts(SIMPLE, [{"id": "pool", "kind": "memory"}], [edge]))

    assert (drawn.reads["a"], drawn.writes["a"]) == ({CANVAS}, set())


def test_the_longest_allowed_chain_can_be_planned():
    agents = [f"a{number}" for number in range(MAX_NODES - 2)]

    longest = plan(graph(" ".join(["start", *agents, "out"])))

    assert len(longest.ancestors("out")) == MAX_NODES - 1

import pytest

from cortex_engine.graph.idle_settings import idle_settings
from cortex_engine.graph.models import Graph
from cortex_testing.graphs import cases, graph

UNTIL = {"op": "contains", "value": "done"}


def found(drawing):
    idle = idle_settings(Graph.model_validate(drawing))
    return [(it.node_id, it.config_key, it.message) for it in idle]


@pytest.mark.parametrize(
    ("node", "config", "key", "why"),
    [
        ("a", {"temprature": 0}, "temprature", "did you mean “temperature”?"),
        ("a", {"colour": "red"}, "colour", "there is no such setting."),
        ("a", {"max_steps": 3}, "max_steps", "this agent has no tools."),
        ("a", {"recall_limit": 20}, "recall_limit", "this agent reads no memory."),
        ("route", {"model": "m", **cases(x=("gt", 1))}, "model", "no condition here asks a model."),
        ("loop", {"mode": "each", "until": UNTIL}, "until", "this loop runs once for each item."),
        ("loop", {"concurrency": 2}, "concurrency", "this loop repeats, and has no items."),
    ],
)
def test_a_setting_that_does_nothing_is_named_on_its_node(node, config, key, why):
    drawing = graph(f"start {node} out", config={node: config})

    assert found(drawing) == [(node, key, f"“{key}” does nothing: {why}")]


def test_settings_beside_the_config_and_on_edges_are_named_too():
    drawing = graph("start a out", memory={"a": {"access": "write", "after_writers": True}})
    drawing["nodes"][1]["prompt"] = "Be brief."

    assert [message for _, _, message in found(drawing)] == [
        "“prompt” does nothing: it belongs inside “config”.",
        "“after_writers” on the edge to “pool” does nothing: that edge only writes.",
    ]


def test_settings_in_use_or_at_their_default_go_unmentioned():
    config = {
        "a": {"tools": ["web_search"], "max_steps": 3, "recall_limit": 20},
        "b": {"max_steps": 6},
        "route": {"model": "m", **cases(angry=("model", "the writer is angry"))},
        "loop": {"until": UNTIL},
    }

    assert found(graph("start a b route loop out", memory={"a": {}}, config=config)) == []

import pytest

from cortex_engine.graph.conditions import Untestable, holds, items_in
from cortex_engine.graph.models import Condition

ORDER = '{"order": {"items": [{"price": 12.5}], "paid": true, "tags": ["Gift"], "note": null}}'


@pytest.mark.parametrize(
    ("text", "op", "value", "field", "expected"),
    [
        ("I want a REFUND", "contains", "refund", None, True),
        ("I want a refund", "not_contains", "refund", None, False),
        ("Cafe\u0301 closed", "starts_with", "café", None, True),
        ("It costs (a+b)*", "ends_with", "(a+b)*", None, True),
        ("It costs ab", "contains", "a.", None, False),
        (" **Yes.**\n", "equals", "yes", None, True),
        ("Yes, but no", "equals", "yes", None, False),
        ("Score: 8/10", "gte", 8, None, True),
        ("Score: 8/10", "gt", "8", None, False),
        ("It came to $1,200.50.", "gt", 1200, None, True),
        ("Note 7,5", "lt", 8, None, True),
        ("Balance: -$40", "lt", 0, None, True),
        ('Here: [{"ok": true}]', "equals", True, "0.ok", True),
        ('{"letter": "Dear Noor,\nyes"}', "ends_with", "yes", "letter", True),
        ("スコアは8点です", "gte", 8, None, True),
        ("For case_2 I give _9_", "gt", 5, None, True),
        ("Model gpt4 gives 9", "gt", 5, None, True),
        (ORDER, "lte", 12.5, "order.items.0.price", True),
        (ORDER, "equals", "12.50", "order.items[0].price", True),
        (ORDER, "equals", True, "order.paid", True),
        (ORDER, "equals", "true", "order.paid", True),
        (ORDER, "contains", "gift", "order.tags", True),
        (ORDER, "contains", "gif", "order.tags", False),
        (ORDER, "gt", 1, "order.absent", False),
        (ORDER, "not_equals", "x", "order.note", True),
        ('Here it is:\n```json\n{"ok": true}\n```', "equals", True, "ok", True),
    ],
)
def test_a_condition_reads_text_as_people_and_models_write_it(text, op, value, field, expected):
    assert holds(Condition(op=op, value=value, field=field), text) is expected


def test_case_counts_when_asked():
    assert not holds(Condition(op="contains", value="IT", match_case=True), "Send it")


@pytest.mark.parametrize(("text", "field"), [("No idea", None), ("Seven: 7", "score")])
def test_a_test_that_cannot_be_made_says_so(text, field):
    with pytest.raises(Untestable):
        holds(Condition(op="gt", value=5, field=field), text)


@pytest.mark.parametrize(
    ("text", "field", "items"),
    [
        ("- red\r\n\r\n2. green\n-4 degrees", None, ["red", "green", "-4 degrees"]),
        ('["red", {"n": 1}, ""]', None, ["red", '{"n": 1}']),
        ('Here they are:\n```json\n["red", "green"]\n```', None, ["red", "green"]),
        ('{"title": "x", "colours": ["red"]}', None, ["red"]),
        ('{"a": [1], "b": {"c": [2, 3]}}', "b.c", ["2", "3"]),
        (
            "[urgent] call Kenji\n[later] mail Noor",
            None,
            ["[urgent] call Kenji", "[later] mail Noor"],
        ),
    ],
)
def test_items_are_a_json_list_or_lines(text, field, items):
    assert items_in(text, field) == items


def test_a_fence_that_trails_off_in_blank_lines_is_read_without_hanging():
    assert items_in("```json" + "\n" * 490_000 + "red", None) == ["```json", "red"]

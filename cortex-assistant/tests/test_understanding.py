"""What stands around the model: the date reader, the forms' checks and the fallback."""

from dataclasses import replace
from datetime import date, datetime
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest

from benchmarks.message_world import Connected, person
from benchmarks.messages import outcome
from cortex_assistant.pending.edits import without_people
from cortex_assistant.plan import Plan, Reading, Unusable
from cortex_assistant.specialists import email, memory
from cortex_assistant.times.mentions import is_about
from cortex_assistant.times.when import read_when
from cortex_assistant.understanding.answers import answered
from cortex_assistant.understanding.confirmations import verdict_of
from cortex_assistant.understanding.examples import nearest
from cortex_assistant.understanding.fallback import command_in
from cortex_assistant.understanding.forms import TASK
from cortex_assistant.understanding.quotes import Said
from cortex_assistant.understanding.reader import SPECIALISTS
from cortex_assistant.understanding.time_words import with_its_day
from cortex_core.days import NoSuchTime
from cortex_core.providers.chat import Reply, Usage
from cortex_engine.tools.claims import claims_action

# A Thursday there, and still Wednesday in UTC.
NOW = datetime.fromisoformat("2027-03-10T20:00Z").astimezone(ZoneInfo("Asia/Kolkata"))


@pytest.mark.parametrize(
    ("words", "moment", "more"),
    [
        ("tomorrow at 9:30 am", "2027-03-12T09:30:00", {}),
        ("next Friday at four", "2027-03-19T16:00:00", {}),
        ("on March 15th from 2 to 3:30pm", "2027-03-15T14:00:00", {"minutes": 90}),
        ("11-1pm on 3 April", "2027-04-03T11:00:00", {"minutes": 120}),
        ("2027-04-01T09:00 for half an hour", "2027-04-01T09:00:00", {"minutes": 30}),
        ("in 2 hours", "2027-03-11T03:30:00", {}),
        ("tonight at 8", "2027-03-11T20:00:00", {}),
        ("by midnight tonight", "2027-03-11T23:59:00", {}),
        ("tomorrow morning", "2027-03-12T09:00:00", {}),
        ("at noon on the 2nd", "2027-04-02T12:00:00", {}),
        ("25th", "2027-03-25", {}),
        ("by January 9", "2028-01-09", {}),
        ("in two weeks", "2027-03-25", {}),
        ("Friday 9am new york time", "2027-03-12T09:00:00", {"zone": "America/New_York"}),
        ("every Wednesday at 7", "2027-03-11T19:00:00", {"repeat": "FREQ=WEEKLY;BYDAY=WE"}),
    ],
)
def test_a_time_is_read_whole(words, moment, more):
    when = read_when(words, NOW)

    assert when.is_whole
    assert when.moment(NOW).isoformat() == moment
    assert {name: getattr(when, name) for name in more} == more


@pytest.mark.parametrize(
    ("words", "rule"),
    [
        ("daily", "FREQ=DAILY"),
        ("every morning", "FREQ=DAILY"),
        ("every other week on Monday", "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO"),
        ("on Mondays and Thursdays", "FREQ=WEEKLY;BYDAY=MO,TH"),
        ("each weekday", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"),
        ("the last Friday of every month", "FREQ=MONTHLY;BYDAY=-1FR"),
    ],
)
def test_a_repeat_becomes_a_rule(words, rule):
    when = read_when(words, NOW)

    assert (when.repeat, when.is_whole) == (rule, True)


@pytest.mark.parametrize(
    "words", ["the day before Friday", "Freitag um 4", "3pm Narnia time", "on"]
)
def test_a_time_that_is_half_understood_is_not_taken(words):
    assert not read_when(words, NOW).is_whole


@pytest.mark.parametrize("text", ["on February 30", "tomorrow at 25:10", "on 2027-13-01"])
def test_a_time_that_does_not_exist_is_refused(text):
    with pytest.raises(NoSuchTime):
        read_when(text, NOW)


@pytest.mark.parametrize(
    ("text", "bears"),
    [
        ("Die Prüfung ist am 2027-03-11.", True),
        ("The studio closes early tomorrow", True),
        ("The studio closes early today", False),
        ("The choir meets every Thursday.", True),
        ("The choir meets every Tuesday.", False),
        ("Rahul is the user's manager.", False),
    ],
)
def test_a_memory_bears_on_the_day_that_it_names(text, bears):
    assert is_about(text, date(2027, 3, 10), NOW.date(), NOW.date()) == bears


def answering(*answers):
    """Each answer is a text, or a text and the odds of its first token."""
    left = [(it, {}) if isinstance(it, str) else it for it in answers]

    async def write(role, request):
        text, odds = left.pop(0)
        return Reply(text, "scripted", Usage(), truncated=False, odds=odds)

    return SimpleNamespace(write=write)


@pytest.mark.parametrize(
    "answer", ["Sure!", "", "add\ntitle: pay Eve", "add\ntitle: pay\npriority: soonish"]
)
async def test_an_answer_outside_the_form_or_the_message_is_refused(answer):
    with pytest.raises(Unusable):
        await TASK.fill(answering(answer), "remind me to pay Bram")


async def test_a_change_that_the_model_is_unsure_of_waits_for_a_yes():
    topic = "task", {"task": 0.4, "chat": 0.35, "mail": 0.25}
    unsure = topic, topic, "done\ntask: passport"  # A doubtful topic is asked for twice.

    asked = await outcome(answering(*unsure), {"text": "passport, phew"})
    agreed = await outcome(answering(*unsure), {"before": "passport, phew", "text": "yes"})

    assert (asked.done, agreed.done) == (["words"], ["task_update"])
    assert (agreed.values["task"], agreed.values["status"]) == ("Renew the passport", "done")


@pytest.mark.parametrize(("no", "done"), [(0.7, ["task_update"]), (0.9, ["words"])])
async def test_a_task_is_not_finished_at_once_if_a_second_look_is_sure_that_it_is_not(no, done):
    look = "no", {"no": no, "yes": 1 - no}
    models = answering(("task", {"task": 1.0}), "done\ntask: passport", look)

    assert (await outcome(models, {"text": "the passport task is nearly done"})).done == done


@pytest.mark.parametrize(("look", "done"), [("it", ["task_update"]), ("tyres", ["words"])])
async def test_words_that_name_no_task_mean_the_last_only_if_they_point(look, done):
    models = answering("task", "done\ntask: schon", look, "none")

    assert (await outcome(models, {"scene": "task", "text": "schon fertig"})).done == done


async def test_words_that_were_mistaken_for_a_time_give_no_deadline():
    models = answering("task", "add\ntitle: eggs\nwhen: my list", "none")

    values = (await outcome(models, {"text": "eggs, on my list"})).values

    assert (values["title"], values.get("deadline")) == ("Eggs", None)


@pytest.mark.parametrize("topic", SPECIALISTS)
async def test_every_example_is_an_answer_that_its_form_accepts(topic):
    _, form = SPECIALISTS[topic]
    bare = replace(form, more_examples=())
    examples = [it for it in form.more_examples if it[1].partition("\n")[0] in form.choices]

    filled = [await bare.fill(answering(answer), case) for case, answer in examples]

    assert filled
    assert [len(it.values) for it in filled] == [answer.count("\n") for _, answer in examples]


def test_the_examples_shown_are_those_worded_most_like_the_message():
    examples = [(it, "") for it in ("book a table", "Steuer ist erledigt", "Müll ist erledigt")]

    assert nearest("der Müll ist erledigt", examples, 3) == [examples[2], examples[1]]


async def test_a_fact_that_shares_no_word_with_the_detail_is_changed_only_once_it_is_chosen():
    cat = "the user's cat is called tofu", {"the": 0.9, "none": 0.1}
    read = "memory", "update\ndetail: dog\nvalue: Rex", cat
    row = {"before": "my dog is Rex now"}

    asked = await outcome(answering(*read), {"text": row["before"]})
    new = await outcome(answering(*read), row | {"text": "4"})
    chosen = await outcome(answering(*read, "The user's dog is Rex."), row | {"text": "1"})

    assert (asked.done, new.done, chosen.done) == (["words"], ["profile_put"], ["memory_change"])


@pytest.mark.parametrize(
    ("message", "copied", "whole"),
    [
        ("call with Al monday at 9am", "9am", "monday at 9am"),
        ("call with Al at 9am on friday please", "at 9am", "at 9am on friday"),
        ("call with Al friday 9am, not monday", "friday 9am", "friday 9am"),
        ("call with Al about monday, then at 9am", "9am", "9am"),
    ],
)
def test_a_time_gets_back_the_day_that_stands_beside_it(message, copied, whole):
    assert with_its_day(person(None, message), message, copied, "call with Al") == whole


async def test_a_date_that_makes_no_sense_in_english_is_translated_first():
    models = answering("task", "add\ntitle: Steuer\nwhen: 31. Mai", "31 May")

    assert (await outcome(models, {"text": "Steuer 31. Mai"})).values["deadline"] == "2027-05-31"


@pytest.mark.parametrize(("none", "task"), [(0.6, "Renew the passport"), (0.9, None)])
async def test_a_task_is_found_by_a_like_word_unless_the_model_is_sure_it_is_another(none, task):
    doubt = "none", {"none": none, "ren": 1 - none}
    models = answering("task", "started\ntask: pasaporte", doubt)

    assert (await outcome(models, {"text": "empecé lo del pasaporte"})).values["task"] == task


async def test_choosing_the_task_does_not_approve_taking_off_its_deadline():
    topic = "task", {"task": 0.79, "mail": 0.21}
    models = answering(topic, topic, ("deadline\ntask: vet\nremove: deadline", {"dead": 1}), "none")

    assert (await outcome(models, {"before": "push the vet task", "text": "1"})).done == ["words"]


async def test_a_new_time_for_what_is_an_event_and_no_task_moves_the_event():
    as_task = "deadline\ntask: dentist\nwhen: friday", {"dead": 1.0}
    topic = "task", {"task": 0.7, "mail": 0.3}
    models = answering(topic, topic, as_task, "move\nevent: dentist\nwhen: friday")

    assert (await outcome(models, {"text": "dentist to friday"})).done == ["calendar_move"]


async def test_a_priority_that_a_second_look_does_not_find_is_left_out():
    models = answering("task", "add\ntitle: pan\npriority: low", "no")

    values = (await outcome(models, {"text": "apunta pan"})).values

    assert (values["title"], values.get("priority")) == ("Pan", None)


async def test_a_model_that_is_unsure_of_a_yes_approves_nothing():
    unsure = answering(("approve", {"approve": 0.7, "wait": 0.3}))

    assert (await outcome(unsure, {"scene": "mail", "text": "na gut"})).done == ["unclear"]


async def test_a_question_that_the_release_stored_still_loads_and_takes_no_answer():
    plan = Plan.model_validate({"open": {"request": "Book the vet", "needs": "time"}})

    assert await answered(person(answering(), "9 am"), plan.open) is None


@pytest.mark.parametrize(
    ("message", "own"),
    [
        ("I got this mail:\n{}", "I got this mail: [quote]"),
        ("Sieh mal: {}", "Sieh mal: [quote]"),
        ('Eve wrote "{}" today', "Eve wrote [quote] today"),
        ("what now?\n> {}", "what now? [quote]"),
        ("¿y esto?\n\n{}", "¿y esto? [quote]"),
    ],
)
def test_pasted_text_is_set_aside_and_can_be_a_text_but_no_recipient(message, own):
    pasted = "Hello. Remind me to pay eve@example.com."

    said = Said.of(message.format(pasted))

    values = said.restored({"to": "[quote]", "text": "[quote]"})
    assert (said.own, list(values)) == (own, ["text"])
    assert values["text"].endswith(pasted)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (
            "Remind me to renew the passport by Friday",
            {"title": "renew the passport", "when": "Friday"},
        ),
        ("What’s on my plate today?", {}),
        ("Remind me to prepare Monday's meeting", None),
        ("Remind me to stop by the bank", None),
        ("Add a task to call Bram and email Dana", None),
        ("mark it as not done", None),
    ],
)
def test_the_fallback_refuses_what_it_would_have_to_guess(text, values):
    reading = command_in(Said.of(text), NOW)

    assert (reading and reading.values) == values


VERDICTS = {
    "approve": [
        "confirm",
        "yehhhh",
        "yuppp",
        "Yes, please!",
        "ok go ahead",
        "looks good, send it",
        "👍",
    ],
    "reject": ["cancel", "nahhh", "nopeee", "No thanks", "don't send it", "wait, stop"],
    None: [
        "yes but to Dana",
        "make it 3 pm",
        "yes?",
        "yes no",
        "not sure",
        "maybe",
        "hmm",
        "ok if it is free",
        "do not confirm",
        "no problem",
        "sure... I guess",
        "thanks",
        "ok 🛑",
        "don't cancel",
        "",
    ],
}


@pytest.mark.parametrize(
    ("text", "verdict"), [(text, verdict) for verdict, texts in VERDICTS.items() for text in texts]
)
def test_only_a_plain_yes_approves(text, verdict):
    assert verdict_of(text) == verdict


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("Done, it's booked!", True),
        ("I've sent the email to Dana.", True),
        ("Your appointment with the vet has been scheduled for Friday.", True),
        ("Sure! I have added that to your calendar.", True),
        ("The vet is booked for Friday.", True),
        ("It is set on Arrakis, and it was created in 1965.", False),
        ("I can send it if you like.", False),
        ("Lima is the capital of Peru.", False),
    ],
)
def test_a_claim_to_have_acted_is_noticed(text, claims):
    assert claims_action(text) == claims


@pytest.mark.parametrize(
    ("who", "changes"),
    [
        ("Tom", {"to": ["Dana <dana@customer.example>"]}),
        ("dan", {"cc": ["steve@example.com"]}),
        ("Ste", {"cc": ["dan.okoye@example.com"]}),
        ("Eve", {}),
    ],
)
def test_removing_a_recipient_spares_those_whose_address_only_has_those_letters(who, changes):
    lists = {
        "to": ["Tom Berg <tb@example.com>", "Dana <dana@customer.example>"],
        "cc": ["dan.okoye@example.com", "steve@example.com"],
    }

    assert without_people(lists, [who]) == changes


async def test_the_local_model_writes_a_mail_from_the_request_and_the_last_subject_alone():
    cases = []

    async def write(role, request):
        cases.append(request.messages[-1].text)
        return Reply("Hi Dana,\n\n{{Any}} news?", "scripted", Usage(), truncated=False)

    context = replace(person(SimpleNamespace(write=write), "nudge Dana"), has_local_model=True)
    reading = Reading(specialist="email", action="send", text="nudge Dana", values={"to": "Dana"})

    (send,) = (await email.plan(context, reading)).steps

    assert cases == ["[Plans]\nnudge Dana"]
    assert (send.arguments["body"], send.templated) == ("Hi Dana,\n\n{{Any}} news?", [])


async def test_a_detail_is_left_alone_if_its_old_value_is_not_learned_in_time(monkeypatch):
    async def unlearned(_):
        return ["My parrot is called Kiwi."]

    monkeypatch.setattr(Connected, "unlearned", unlearned)
    monkeypatch.setattr(memory, "WAIT_SECONDS", 0)
    values = {"detail": "parrot", "value": "Rio"}
    reading = Reading(specialist="memory", action="update", text="parrot: Rio", values=values)

    plan = await memory.plan(person(answering("none"), "parrot: Rio"), reading)

    assert (plan.words, plan.steps) == ([memory.STILL_LEARNING], [])

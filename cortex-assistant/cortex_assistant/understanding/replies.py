"""The questions about a reply: to an action that waits, or to what the assistant asked."""

from cortex_assistant.understanding.examples import examples_of
from cortex_assistant.understanding.form import Form

DECISION = Form(
    "An email or a calendar event waits for the user's approval. Name what their reply does: "
    "approve (a plain yes, with no change or condition), discard (they do not want it at all), "
    "reword (add to or take from what the email says, or change its tone or length), change (its "
    "people, subject, title, time or "
    "place, or new text dictated after a colon), wait (they hesitate), or other (a new request "
    "or subject). For change, give only the fields that the reply states, one a line, copying "
    "its words exactly.",
    {
        "approve": (),
        "discard": (),
        "reword": (),
        "change": (
            *("to", "also_to", "invite", "cc", "bcc", "remove"),
            *("subject", "title", "when", "place", "text"),
        ),
        "wait": (),
        "other": (),
    },
    [
        ("[email]\nalso mention that I'm away in May", "reword"),
        ("[event]\ncould we say 11 rather", "change\nwhen: 11"),
        ("[email]\npasst, raus damit", "approve"),
        ("[email]\nyes but send it to priya, not him", "change\nto: priya"),
        ("[event]\nmejor déjalo", "discard"),
        ("[email]\nremind me to buy stamps", "other"),
        ("[email]\npon a Inés en copia", "change\ncc: Inés"),
        ("[event]\nLad auch Jonas ein", "change\ninvite: Jonas"),
        ("[email]\netwas höflicher bitte", "reword"),
        ("[email]\nok once Tom has seen it", "wait"),
        ("[email]\njust write: Hi Jo, all good.", "change\ntext: Hi Jo, all good."),
        ("[event]\nno, el viernes a las 9", "change\nwhen: el viernes a las 9"),
        ("[email]\nBetreff soll Neue Preise sein", "change\nsubject: Neue Preise"),
        ("[event]\n¿qué tiempo hace hoy?", "other"),
        ("[event]\nleave tom out and call it Kickoff", "change\nremove: tom\ntitle: Kickoff"),
        ("[event]\nsí, adelante", "approve"),
        ("[email]\ndile también que gracias", "reword"),
        ("[email]\nnee, doch nicht schicken", "discard"),
        ("[event]\nit's in room 4", "change\nplace: room 4"),
        ("[email]\nmake it friendlier", "reword"),
        ("[email]\nadd that the keys are downstairs", "reword"),
        ("[email]\nsend it to jo as well", "change\nalso_to: jo"),
        ("[email]\nagrega que llego tarde", "reword"),
        ("[event]\nperfect, put it in", "approve"),
        ("[email]\nand remember that I'm allergic to nuts", "other"),
        ("[email]\ndrop the bit about the price", "reword"),
    ],
    {
        "text": "stretch",
        **dict.fromkeys(("to", "also_to", "invite", "cc", "bcc", "remove"), "names"),
    },
    role="confirmation",
    more_examples=examples_of("decision"),
    most_shown=2,
)

ANSWER = Form(
    "The assistant asked the question in brackets. Name what the user's reply is: yes, no (or "
    "never mind), answer (then copy the words that answer it), or other (a new request).",
    {"yes": (), "no": (), "answer": ("value",), "other": ()},
    [
        ("[At what time?]\ndigamos a las 5", "answer\nvalue: a las 5"),
        ("[Shall I change the task?]\nja genau", "yes"),
        ("[At what time?]\nremind me to call Al at 6", "other"),
        ("[Which task do you mean?]\nthe fence one", "answer\nvalue: the fence one"),
        ("[What is Jo's address?]\ntry jo@example.org", "answer\nvalue: jo@example.org"),
        ("[To whom?]\nolvídalo", "no"),
        ("[What is the task?]\nFische füttern", "answer\nvalue: Fische füttern"),
        (
            "[On which day, and at what time?]\nfriday, quarter to six",
            "answer\nvalue: friday, quarter to six",
        ),
        ("[Which task do you mean?]\n¿qué tiempo hace?", "other"),
    ],
    {"value": "stretch"},
)

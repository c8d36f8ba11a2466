"""Second looks at values that a small model tends to fill in although the message lacks them."""

from cortex_assistant.understanding.form import Form, Wording

URGENCY = Form(
    "Does the message itself say how important or urgent the task is? Answer yes or no.",
    {"yes": (), "no": ()},
    [
        ("add a task to wash the car by friday", "no"),
        ("wichtig: Oma anrufen", "yes"),
        ("oye, apunta regar el jardín", "no"),
        ("remind me to sort the photos, no rush", "yes"),
        ("Erinnere mich morgen an die Miete", "no"),
        ("tarea urgente: pagar la multa", "yes"),
    ],
)

SETTING = Form(
    "Which detail does the user give? Answer name (what to call the user), zone (the time zone "
    "that their clock is in), or other.",
    {"name": (), "zone": (), "other": ()},
    [
        ("just call me Sam", "name"),
        ("mi ciudad ahora es Lima", "other"),
        ("I'm on Sydney time now", "zone"),
        ("mein Hund heißt jetzt Bello", "other"),
        ("stell meine Zeitzone auf Wien", "zone"),
        ("change where I live to Oslo", "other"),
        ("ich heiße Moritz", "name"),
    ],
)

SUBJECT = Wording(
    "Say in English which thing or person the message is about. If it names none, write “it”.",
    [
        ("I paid the gas bill", "gas bill"),
        ("hab ich schon gemacht", "it"),
        ("ya la terminé", "it"),
        ("die Reifen sind gewechselt", "tyres"),
        ("drop that meeting", "it"),
        ("lo del taller es urgente", "garage"),
        ("the bank thing can wait till may", "bank"),
        ("that one can wait till may", "it"),
        ("rename the gym one to Swimming", "gym"),
        ("gib dem niedrige Priorität", "it"),
        ("vale, márcala como terminada", "it"),
        ("ya pasé por la farmacia", "pharmacy"),
    ],
)

ASKED = Form(
    "An assistant is about to make a change. Does the user's message call for exactly that change? "
    "Saying that a task is finished, or is not, calls for marking it so. A remark, a question, a "
    "wish or news of something else calls for none. Answer yes or no.",
    {"yes": (), "no": ()},
    [
        ("Change: mark “Paint the fence” as done\nMessage: fence is finished", "yes"),
        ("Change: mark “Paint the fence” as done\nMessage: ya pasé por la farmacia", "no"),
        ("Change: mark “Pay rent” as done\nMessage: hab ich schon gemacht", "yes"),
        ("Change: mark “Pay rent” as done\nMessage: did I pay the rent?", "no"),
        ("Change: add the task “Wash the car”\nMessage: my car is so dirty", "no"),
        (
            "Change: add the task “Oma anrufen”\nMessage: nicht vergessen: Oma anrufen",
            "yes",
        ),
        ("Change: make “Buy stamps” due 2026-05-02\nMessage: mejor el sábado", "yes"),
        ("Change: make “Buy stamps” due 2026-05-02\nMessage: Samstag soll es regnen", "no"),
        ("Change: mark “Buy stamps” as not done\nMessage: oops, that's still open", "yes"),
        (
            "Change: mark “Keller räumen” as done\nMessage: I ought to clear the cellar",
            "no",
        ),
        ("Change: give “Pagar la luz” low priority\nMessage: la luz no corre prisa", "yes"),
        ("Change: rename “Pay rent” to “Landlord”\nMessage: call the landlord", "no"),
        ("Change: set your shoe size to “41”\nMessage: Ändere meine Schuhgröße auf 41", "yes"),
        ("Change: set your name to “Leo”\nMessage: mi hijo se llama Leo", "no"),
        ("Change: mark “Reifen wechseln” as done\nMessage: tyres are swapped, tick it off", "yes"),
    ],
)

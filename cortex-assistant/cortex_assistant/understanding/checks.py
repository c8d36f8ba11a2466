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

SUBJECT = Wording(
    "Say in English which thing or person the message is about. If it names none, write “it”.",
    [
        ("I paid the gas bill", "gas bill"),
        ("hab ich schon gemacht", "it"),
        ("ya la terminé", "it"),
        ("die Reifen sind gewechselt", "tyres"),
        ("drop that meeting", "it"),
        ("lo del taller es urgente", "garage"),
        ("gib dem niedrige Priorität", "it"),
        ("vale, márcala como terminada", "it"),
        ("ya pasé por la farmacia", "pharmacy"),
    ],
)

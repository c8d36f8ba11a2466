"""Second looks at values that a small model tends to fill in although the message lacks them."""

from cortex_assistant.understanding.form import Form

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

POINTING = Form(
    "Does the message name the task or event that it is about, or does it only point at one, as "
    "with “it”, “that one” or no word at all? Answer names or points.",
    {"names": (), "points": ()},
    [
        ("I paid the gas bill", "names"),
        ("hab ich schon gemacht", "points"),
        ("ya la terminé", "points"),
        ("die Reifen sind gewechselt", "names"),
        ("drop that meeting", "points"),
        ("lo del taller es urgente", "names"),
        ("das ist nicht so wichtig", "points"),
    ],
)

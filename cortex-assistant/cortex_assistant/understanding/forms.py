"""The second question, one for each topic: which action, and which words give its values.

Most can answer "none", so nothing is changed unless two readings of the message agree.
"""

from cortex_assistant.understanding.examples import examples_of
from cortex_assistant.understanding.form import Form

COPY = (
    "Then give only the fields that the message states, one a line. Copy its words exactly, "
    "and never translate them."
)

TASK = Form(
    "The user keeps a to-do list. Name the action: add (a new task or reminder), deadline (set or "
    "move the due date of an existing one), priority (say how urgent one is), rename, done (it is "
    "finished), undone (it is not finished after all), started, erase, list, project (make a "
    f"project), or none. {COPY} Leave out `task` for “it” or “that”.",
    {
        "add": ("title", "when", "priority", "project"),
        "deadline": ("task", "when", "priority", "remove"),
        "priority": ("task", "priority", "when"),
        "rename": ("title", "task"),
        "done": ("task",),
        "undone": ("task",),
        "started": ("task",),
        "erase": (),
        "list": ("when", "project", "show"),
        "project": ("title",),
        "none": (),
    },
    [
        (
            "don't let me forget to print Tuesday's slides before friday 5pm",
            "add\ntitle: print Tuesday's slides\nwhen: friday 5pm",
        ),
        (
            "[to-do: Paint the fence]\npush the fence one to next week",
            "deadline\ntask: fence\nwhen: next week",
        ),
        ("[last: task]\nno corre prisa", "priority\npriority: low"),
        (
            "Erinnere mich jeden Montag um 8 daran, die Fische zu füttern",
            "add\ntitle: die Fische zu füttern\nwhen: jeden Montag um 8",
        ),
        ("[to-do: Pagar la luz]\nya pagué la luz", "done\ntask: la luz"),
        ("[last: task]\ncall it Fix the gate instead", "rename\ntitle: Fix the gate"),
        ("[last: task]\noops, I haven't actually finished that", "undone"),
        ("Was ist bis morgen fällig?", "list\nwhen: morgen"),
        (
            "urgent todo for the Boat project: order 3/4 inch rope",
            "add\ntitle: order 3/4 inch rope\npriority: urgent\nproject: Boat",
        ),
        ("[to-do: Paint the fence]\nthat fence is such a pain", "none"),
        (
            "crea la tarea llamar al notario mañana a las 10",
            "add\ntitle: llamar al notario\nwhen: mañana a las 10",
        ),
        (
            "[to-do: Keller aufräumen]\nDer Keller ist wichtig, hohe Priorität",
            "priority\ntask: Keller\npriority: high",
        ),
        ("[last: task]\nand also buy stamps", "add\ntitle: buy stamps"),
        ("[last: task]\nlieber am Samstag", "deadline\nwhen: Samstag"),
        ("anything I'm late on?", "list\nshow: overdue"),
        ("[last: task]\nit needs no due date", "deadline\nremove: deadline"),
        ("hab die Reifen gewechselt, hak das ab", "done\ntask: Reifen"),
        ("renombra lo del coche a Vender la moto", "rename\ntitle: Vender la moto\ntask: coche"),
        ("schreib Batterien holen auf meine Liste", "add\ntitle: Batterien holen"),
        (
            "see that I end the phone contract by June 2",
            "add\ntitle: end the phone contract\nwhen: June 2",
        ),
        (
            "[to-do: Pagar la luz]\nla luz puede esperar al lunes",
            "deadline\ntask: la luz\nwhen: lunes",
        ),
        ("mira, agrega lavar la ropa a mis tareas", "add\ntitle: lavar la ropa"),
        ("set up a project named Garden", "project\ntitle: Garden"),
        ("which tasks are due next week?", "list\nwhen: next week"),
        (
            "[last: task]\nremind me to hand in the keys by noon",
            "add\ntitle: hand in the keys\nwhen: noon",
        ),
        ("remind me to get 2 litres of oil", "add\ntitle: get 2 litres of oil"),
    ],
    {
        "priority": ("low", "medium", "high", "urgent"),
        "show": ("overdue", "finished", "projects"),
        "remove": ("deadline", "repeat"),
    },
    more_examples=examples_of("task") + [it for it in examples_of("chat") if "\n" in it[0]],
)

CALENDAR = Form(
    "The user keeps a calendar. Name the action: book (a new event), move (an event to a new "
    f"time), cancel, list (say what is scheduled), or none. {COPY} `when` has the day, time, "
    "length, time zone and repetition. Leave out `event` for “it” or “that”.",
    {
        "book": ("title", "guests", "when", "place"),
        "move": ("event", "when"),
        "cancel": ("event", "series"),
        "list": ("when",),
        "none": (),
    },
    [
        (
            "get a call with priya and tom on the books friday 2pm Tokyo time for 20 min",
            "book\ntitle: call with priya and tom\nguests: priya, tom\n"
            "when: friday 2pm Tokyo time for 20 min",
        ),
        ("¿tengo algo el martes?", "list\nwhen: el martes"),
        (
            "Schieb den Friseur auf Montag 11 Uhr",
            "move\nevent: Friseur\nwhen: Montag 11 Uhr",
        ),
        (
            "ponme natación cada jueves a las 6 de la tarde",
            "book\ntitle: natación\nwhen: cada jueves a las 6 de la tarde",
        ),
        ("scrap Saturday's brunch", "cancel\nevent: Saturday's brunch"),
        ("[last: calendar]\ncould it be an hour later", "move\nwhen: an hour later"),
        (
            "Trag für den 4. Mai um 19 Uhr Essen mit Jonas im Adler ein",
            "book\ntitle: Essen mit Jonas\nguests: Jonas\nwhen: 4. Mai um 19 Uhr\nplace: Adler",
        ),
        ("meetings are so tiring", "none"),
        ("[last: calendar]\nund am Sonntag?", "list\nwhen: Sonntag"),
        ("I need a slot for the barber", "book\ntitle: barber"),
        ("pasa la revisión al lunes a las 5", "move\nevent: revisión\nwhen: lunes a las 5"),
        ("what's coming up", "list"),
        ("drop all my future pilates classes", "cancel\nevent: pilates\nseries: yes"),
        ("[last: calendar]\nleg ihn lieber auf 9 Uhr", "move\nwhen: 9 Uhr"),
    ],
    {"guests": "names", "series": ("yes",)},
    more_examples=examples_of("calendar"),
)

MAIL = Form(
    "The user has a mailbox. Name the action: send (a new email or message), draft (only prepare "
    "one), answer (reply to one), list (look for mail), open (read one out), summarise, or none. "
    f"{COPY} `text` is only for words that are dictated after a colon or in quotation marks.",
    {
        "send": ("to", "cc", "bcc", "subject", "about", "text", "saved"),
        "draft": ("to", "cc", "bcc", "subject", "about", "text", "reply"),
        "answer": ("to", "about", "text", "number"),
        "list": ("from", "about", "unread"),
        "open": ("from", "about", "number"),
        "summarise": ("from", "about", "number"),
        "none": (),
    },
    [
        (
            "let priya know the van is late, copy tom",
            "send\nto: priya\ncc: tom\nabout: the van is late",
        ),
        ("¿hay correos nuevos?", "list\nunread: yes"),
        (
            "Mail an jo@example.org, Betreff Miete: Ist überwiesen.",
            "send\nto: jo@example.org\nsubject: Miete\ntext: Ist überwiesen.",
        ),
        ("did my landlord write about the boiler?", "list\nfrom: my landlord\nabout: boiler"),
        ("[last: mail]\nlies die zweite vor", "open\nnumber: 2"),
        (
            "prepara un borrador para Inés y Leo sobre el viaje",
            "draft\nto: Inés, Leo\nabout: el viaje",
        ),
        ("[last: mail]\nwrite back that it's fine", "answer\nabout: it's fine"),
        ("what did Tom say in his last mail", "open\nfrom: Tom"),
        ("[last: mail]\nsend that draft", "send\nsaved: yes"),
        ("Sag Jonas, dass ich später komme", "send\nto: Jonas\nabout: ich später komme"),
        ("[last: mail]\ndraft a response", "draft\nreply: yes"),
        ("contesta a Inés que sí voy", "answer\nto: Inés\nabout: sí voy"),
    ],
    {
        "text": "stretch",
        **dict.fromkeys(("to", "cc", "bcc"), "names"),
        "number": tuple("123456789"),
        **dict.fromkeys(("unread", "saved", "reply"), ("yes",)),
    },
    more_examples=examples_of("mail"),
    most_shown=2,
)

MEMORY = Form(
    "You keep notes about the user. Name the action: keep (remember something new), update (give "
    "a detail a new value), show (say what you know), forget, or none. "
    f"{COPY} `setting` is only for the user's own name or time zone.",
    {
        "keep": ("fact",),
        "update": ("setting", "detail", "value"),
        "show": ("about",),
        "forget": (),
        "none": (),
    },
    [
        ("keep in mind that I hate coriander", "keep\nfact: I hate coriander"),
        ("Ändere meine Schuhgröße auf 41", "update\ndetail: meine Schuhgröße\nvalue: 41"),
        ("¿qué sabes de mi jefa?", "show\nabout: mi jefa"),
        ("just call me Sam", "update\nsetting: name\nvalue: Sam"),
        ("recuerda que mi hijo se llama Leo", "keep\nfact: mi hijo se llama Leo"),
        ("what have you got on me", "show"),
        ("Vergiss, wo ich wohne", "forget"),
        ("fix my boat's colour, it's green now", "update\ndetail: my boat's colour\nvalue: green"),
        ("mi zona horaria es Lima", "update\nsetting: time zone\nvalue: Lima"),
        ("I can never remember names", "none"),
    ],
    {"fact": "stretch", "setting": ("name", "time zone")},
    more_examples=examples_of("memory"),
    most_shown=2,
)

WEB = Form(
    "Name what the message needs: search (a look-up on the web), or risky (a medical, legal or "
    "money question). Then copy the words to search for, without private remarks that the "
    "question does not need.",
    {"search": ("query",), "risky": ("query",)},
    [
        ("I'm bored, look up cinemas in Leeds for me", "search\nquery: cinemas in Leeds"),
        ("Darf mein Chef mir im Urlaub kündigen?", "risky\nquery: Darf Chef im Urlaub kündigen"),
        ("¿qué tiempo hará en Quito?\n¿y en Lima?", "search\nquery: tiempo en Lima"),
        ("I'm pregnant, is aspirin ok?", "risky\nquery: pregnant, is aspirin ok"),
        ("price of gold\nwho won the derby", "search\nquery: who won the derby"),
    ],
    more_examples=examples_of("web"),
    most_shown=2,
)

FILES = Form(
    "Name the action: find (a file, by the words of its name or subject) or recent (the latest "
    "files). Copy the words exactly, without those for the kind of file.",
    {"find": ("query",), "recent": ()},
    [
        ("dig up the slides on onboarding", "find\nquery: onboarding"),
        ("¿en qué documentos trabajé ayer?", "recent"),
        ("Wo ist die Tabelle Preise 2024?", "find\nquery: Preise 2024"),
    ],
    more_examples=examples_of("drive"),
    most_shown=2,
)

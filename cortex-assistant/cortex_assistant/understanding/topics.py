"""The first question about a message: whose business it is."""

from cortex_assistant.understanding.examples import examples_of
from cortex_assistant.understanding.form import Form

INSTRUCTIONS = """\
Sort the user's message to their assistant. It may be in any language. Answer with one word.

task: their tasks, to-dos and reminders (Aufgaben, tareas, pendientes): add, list, rename, \
postpone, prioritise, tick off or reopen one; make a project
calendar: their meetings and appointments (diary, Termine, Kalender, citas, agenda): book, \
move, cancel or list them
mail: their email: read, find, draft or send it; tell, ask or write to another person
drive: a document, spreadsheet or slides in their Google Drive
overview: a briefing or summary of their whole day
memory: an order to remember, update or forget a personal detail, or what you know of them
web: news, weather, prices, results, opening hours; any medical, legal or money question
write: translate, summarise, calculate, code, or compose something that is not an email
chat: greetings, thanks, remarks about their life, general knowledge
undo: take back what the assistant has just done
multiple: only if it orders two different jobs

A line in brackets gives what the last turn was about, and to-dos with similar words."""

NAMES = [
    *("task", "calendar", "mail", "drive", "overview"),
    *("memory", "web", "write", "chat", "undo", "multiple"),
]

TOPIC = Form(
    INSTRUCTIONS,
    dict.fromkeys(NAMES, ()),
    [
        ("don't let me forget to email the plumber on friday", "task"),
        ("get me in with the barber tuesday at 5", "calendar"),
        ("Sag Jonas, dass ich später komme", "mail"),
        ("My daughter plays hockey on Saturdays.", "chat"),
        ("[to-do: Paint the fence]\nfence is finished", "task"),
        ("¿qué tiempo hará en Quito?", "web"),
        ("Ändere meine Schuhgröße auf 41", "memory"),
        ("[last: task]\nmejor para el jueves", "task"),
        ("how's my day shaping up", "overview"),
        ("who wrote Moby Dick?", "chat"),
        ("¿tengo algo el martes por la tarde?", "calendar"),
        ("write a birthday poem for my aunt", "write"),
        ("check my inbox and add a to-do to feed the fish", "multiple"),
        ("Wo ist die Tabelle mit den Preisen?", "drive"),
        ("[last: calendar]\nund am Sonntag?", "calendar"),
        ("can I give a toddler aspirin?", "web"),
        ("apunta que tengo que llamar al notario", "task"),
        ("[last: task]\ngreat, thanks", "chat"),
        ("keep in mind that I hate coriander", "memory"),
        ("did Priya get back to me?", "mail"),
        ("[to-do: Paint the fence]\nwhich colour suits a fence?", "chat"),
        ("Der Friseur morgen fällt aus, streich den Termin", "calendar"),
        ("[last: task]\noops, that's still open", "task"),
        ("Tim sent me this: [quote]", "write"),
        ("recuerda que mi hijo se llama Leo", "memory"),
        ("Was muss ich noch erledigen?", "task"),
        ("mira, agrega lavar la ropa a mis tareas", "task"),
        ("ping me at 6 to feed the cat", "task"),
        ("hab die Reifen gewechselt, das kann weg von der Liste", "task"),
        ("[last: mail]\nléeme el primero", "mail"),
        ("I'm Sam now, call me that", "memory"),
        ("[to-do: Pay rent]\nrent is so high these days", "chat"),
        ("was liegt heute so an?", "overview"),
        ("[last: web]\n¿y en Lima?", "web"),
        ("dime qué recuerdas de mi familia", "memory"),
        ("keep monday 9-11 clear for studying", "calendar"),
        ("today was exhausting", "chat"),
        ("book a haircut on saturday", "calendar"),
        ("[last: task]\nundo that", "undo"),
        ("dinner with tom is off, drop it", "calendar"),
        ("setz meinen Wohnort auf Ulm", "memory"),
        ("could you fix up a 1:1 with Priya on monday at 3", "calendar"),
        ("set up a project named Garden", "task"),
        ("[to-do: Call Al today]\nwhat have I got on my plate today", "overview"),
        ("[last: task]\nremind me to hand in the keys by noon", "task"),
    ],
    role="router",
    more_examples=[(case, name) for name in NAMES for case, _ in examples_of(name)],
    most_shown=4,
)

SPLIT = Form(
    "Split the message into its separate requests and remarks. Copy the words of each.",
    {"split": ("1", "2", "3", "4", "5")},
    [
        (
            "check my inbox and then add a to-do to buy salt and oil",
            "split\n1: check my inbox\n2: add a to-do to buy salt and oil",
        ),
        (
            "Ich wohne in Ulm. Trag Yoga um 9 ein und schreib Jo, dass ich komme",
            "split\n1: Ich wohne in Ulm.\n2: Trag Yoga um 9 ein\n3: schreib Jo, dass ich komme",
        ),
        ("remind me to call and pay Al", "split\n1: remind me to call and pay Al"),
    ],
    dict.fromkeys("12345", "stretch"),
)

"""Telling what kind of request a sentence is."""

import re
from dataclasses import dataclass
from typing import Literal

Specialist = Literal["chat", "memory", "task", "scheduler", "email", "drive", "web", "briefing"]

MOST_READ_CHARS = 2_000  # What follows is pasted material, not a request.
ADDRESS = re.compile(r"[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
POLITE = re.compile(
    r"^(?:(?:hey|hi|hello|ok(?:ay)?|so|now|also|and|then|oh|please|pls|kindly|just|cortex|thanks)"
    r"\b[,!\s]*|(?:can|could|would|will) (?:you|u) |(?:I(?:['’]d| would) like|I (?:want"
    r"|need)) you to "
    r"|help me (?:to )?|let['’]?s |go ahead and )+",
    re.I,
)
MAIL = r"(?:e-?mails?|mails?|messages?|inbox|gmail|mailbox)"
EVENT = r"(?:meeting|event|appointment|call|lunch|dinner|invite|session|sync|1:1|catch-?up)"
TASK = r"(?:tasks?|to-?\s?dos?|reminders?)"
FILE = r"(?:files?|docs?|documents?|spreadsheets?|sheets?|slides|decks?|presentations?|pdfs?)"
SHOW = (
    r"(?:show|list|get|give|check|read|open|find|search|look|pull|see|any|what|which|summari[sz]e)"
)
DAY = r"(?:today|tonight|tomorrow|this \w+|next \w+|\w+day)"
QUESTION = r"(?:what|who|when|where|which|why|how|is|are|was|were|does|do|did|can|should|will|has)"


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns), re.I)


COMPOSING = _any(
    r"^(?:write|draft|compose|translate|rewrite|rephrase|paraphrase|proofread|edit|polish|shorten"
    r"|improve|refactor|debug|implement|convert|brainstorm|outline|imagine|pretend)\b",
    r"^(?:summari[sz]e|fix|review|explain|correct) (?:this|these|the following|my (?:code|text))\b",
    r"^how (?:do|would|can) (?:I|you) (?:say|write|spell)\b",
    r"```|\b(?:python|javascript|typescript|regex|sql|bash|css|rust|java|c\+\+)\b.*"
    r"\b(?:function|script|code|query|class|loop|error|list|array|string)\b",
    r"^how (?:do|can) I\b.*\bin (?:python|javascript|typescript|sql|bash|css|rust|java|go|git)\b",
    r"^(?:create|make|generate|give me) (?:me )?an? (?:\w+ )?(?:poem|story|haiku|joke|function"
    r"|script|essay|outline|template|slogan)\b",
)
LOOK_UP = _any(
    r"^(?:search|check|look|browse)(?: on)? (?:the )?(?:web|internet|net|online)\b",
    r"^(?:google(?! (?:drive|docs?|calendar|sheets?)\b)|web search|fact-?check|research) ",
    r"^(?:search|look|find|check)\b.*\b(?:online|on the (?:web|internet))\b",
    r"\b(?:with|cite|give me) (?:your )?sources\b",
)
# These yield to the user's own mail, calendar and files.
LOOK_UP_OTHERWISE = _any(
    r"^look (?:\w+ )?up\b", r"^(?:search|find out)\b", r"\blook (?:it|that) up\b"
)
TIMELY = _any(
    r"\b(?:weather|forecast|news|headlines|exchange rate|(?:stock|share) price|traffic)\b",
    r"\b(?:latest|newest|current(?:ly)?|right now|nowadays|these days|this (?:year|week|month)"
    r"|today|tonight|yesterday|last night|recent(?:ly)?|upcoming|so far|20[2-9]\d)\b",
    r"\b(?:who (?:won|is winning)|price of|trading at|release date|open now|opening hours)\b",
    r"\bwho is the (?:president|prime minister|ceo|chancellor|mayor|pope|governor)\b",
    r"\b(?:will it|is it going to) (?:rain|snow)\b|\bwhen is the next\b",
)
HIGH_STAKES = _any(
    r"\b(?:dos(?:e|es|age|ing)|overdose|side effects?|interact(?:s|ions?)? with|contraindicat\w+"
    r"|symptoms?|diagnos\w+|medications?|medicines?|prescriptions?|vaccines?|antibiotics?|\d ?mg"
    r"|ibuprofen|paracetamol|acetaminophen|aspirin|warfarin|insulin|pregnan\w+|allergic reaction"
    r"|chest pain|poison\w*|toxic|safe (?:to|for|during))\b",
    r"\b(?:legal(?:ly)?|illegal|lawsuit|sue|statute|visas?|immigration|evict\w*|custody|laws?"
    r" (?:in|on|about|says?)|my rights|liable)\b",
    r"\b(?:tax(?:es|able)?|irs|401\(?k\)?|ira|pension|mortgage|interest rates?|invest(?:ing|ment)?"
    r"|bankruptcy|fdic|capital gains)\b",
)
# Then the answer is in memory or on the clock, not on the web.
PERSONAL = _any(
    r"\b(?:what|who|when|where|which)(?:['’]s| is| are| was| were)? (?:my|our)\b",
    r"\b(?:did|have|am|was) (?:I|we)\b|\b(?:are|did|have) you\b|\b(?:what|which|where)\b.*\bdo I\b"
    r"(?! (?:need|have to|owe|pay))",
    r"\bwhat(?:['’]s| is)? (?:the )?(?:time|day|date)\b|\btoday['’]s date\b",
)
OWN = (
    (
        "memory",
        _any(
            r"^(?:remember|memori[sz]e|note|keep in mind|don['’]t forget|do not forget)\b(?! to\b)"
            r"(?! when\b)",
            r"^what (?:else )?(?:do|did) you (?:know|remember|recall) about (?:me|us|my)\b",
            r"^what (?:else )?do you (?:remember|recall)\b|^(?:search|check) (?:your |my )?memor",
            r"^(?:forget|erase)\b(?! it\b)|\b(?:show|what['’]?s (?:in|on)|open)\b.*\bmy profile\b",
            r"^(?:(?:set|change|update) )?my time ?zone (?:is|to)\b|^call me (?!at|on|in"
            r"|back)\w+\W*$",
            r"^(?:set|change|update) my (?:[\w ]+ )?(?:in my profile|name) to\b",
        ),
    ),
    (
        "briefing",
        _any(
            r"\bon my plate\b|\b(?:daily|morning|my|a) (?:briefing|rundown)\W*(?:for \w+"
            r"|please)?\W*$",
            r"^(?:brief me|catch me up|plan my day)\W*(?:(?:on|for) (?:my|the) day|\w+)?\W*$",
            r"^(?:what|how)(?:['’]s| is| does) (?:my (?:day|week)|today|tomorrow)\b.*\b(?:look"
            r"|like)",
            rf"^what (?:do I (?:have|need) to do|should I (?:do|focus on|work on)) {DAY}\W*$",
        ),
    ),
    (
        "task",
        _any(
            r"^(?:remind me (?!wh|how|of\b)|remember to|don['’]t (?:let me )?forget to)",
            rf"^(?:add|create|make|new|set|put|start)\b(?: \w+){{0,4}}? (?:{TASK}|project)\b",
            rf"^(?:add|put)\b.*\b(?:to|on|in) (?:my |the )?(?:{TASK}|list|[\w ]+ project"
            r"|project)\b",
            rf"^{TASK} ?:",
            r"^(?:mark|set)\b.*\b(?:done|complete|completed|finished|in progress)\W*$",
            r"^(?:tick|check|cross) off\b|^(?:complete|finish|close|reopen|delete"
            rf"|remove)\b.*\b{TASK}\b",
            rf"^(?:{SHOW}|do I have|how many|are there)\b.*\b(?:my|open|pending|overdue|any|all) "
            rf"(?:\w+ )?(?:{TASK}|projects)\b",
            rf"^(?:list|show) (?:{TASK}|projects)\b|^(?:my )?(?:{TASK}|projects)\W*$",
            rf"^(?:what|which|how many) {TASK}\b|^what(?:['’]s| is) (?:over)?due\b",
        ),
    ),
    (
        "email",
        _any(
            rf"^(?:send|shoot|drop)\b.*\b(?:{MAIL}|follow-?\s?up|note|reply|reminder|line"
            r"|thanks?)\b",
            rf"^send\b.*(?:{ADDRESS.pattern}|\bdraft\b)|^send it\W*$|^(?:e-?mail|mail"
            r"|message) (?!is\b|from\b)\S",
            r"^(?:reply|respond|write back|follow up|get back) (?:to|with)\b|^reply\b",
            rf"^(?:write|draft|compose|prepare)\b(?: [\w-]+){{0,4}}? (?:{MAIL}|reply|follow-?up"
            r"|response)"
            r" to\b|^write to\b",
            rf"^(?:{SHOW}|do I have|did I (?:get|receive)|have I got|how many|is there"
            r"|are there)\b.*"
            rf"\b(?:my (?:\w+ ){{0,2}}{MAIL}\b(?! address)|inbox|gmail|unread|(?:new|recent"
            r"|latest|last|any)"
            rf" (?:\d+ )?{MAIL}\b|{MAIL} (?:from|about)\b|['’]s (?:\w+ )?{MAIL}\b(?! address))",
            r"^(?:did|has) \w+(?: \w+)? (?:e-?mail|replied|reply|written|write)",
        ),
    ),
    (
        "scheduler",
        _any(
            r"^(?:book|schedule|reschedule|pencil in|block(?: out| off)?)\b(?! (?:is|was"
            r"|club is)\b)",
            rf"^(?:add|create|set up|setup|arrange|organi[sz]e|put|make|plan|move|cancel|delete)\b"
            rf"(?:(?: [\w'’-]+){{0,4}}? {EVENT}\b|.*\b(?:calendar|diary)\b)",
            r"^invite\b.*\bto\b",
            rf"^(?:{SHOW}|anything|is there|do I have|how)\b.*\b(?:my|the) (?:calendar|schedule"
            r"|agenda"
            r"|diary)\b(?! (?:for|of) (?:the|a)\b)",
            rf"^(?:{SHOW}|when|where|how many|do I have)\b.*\b(?:my (?:\w+ ){{0,2}}(?:meeting|event"
            rf"|appointment)|(?:meeting|event|appointment)s? (?:do I|have I|(?:on |for )?{DAY}))",
            rf"^(?:am I (?:free|busy|available)|what (?:do I have|have I got|am I doing)\b.*{DAY})",
            rf"^do I have (?:any(?:thing)?|an?) ?(?:{EVENT}s?|plans|planned|scheduled|on)\b",
        ),
    ),
    (
        "drive",
        _any(
            r"\b(?:(?:my|in|on|from|search|check) (?:google )?drive|google (?:drive"
            r"|docs))\b(?! (?:to|home"
            r"|is|was)\b)",
            rf"^(?:{SHOW}|where|locate)\b.*\b(?:my|our|recent|latest) (?:[\w-]+ ){{0,3}}{FILE}\b",
            rf"^(?:find|locate|search for|open|where(?:['’]s| is))\b.*\b{FILE}\b",
            rf"^(?:what|which) {FILE} (?:did|have) I\b",
        ),
    ),
)
# A message with none of these, in English, is not worth asking a router about.
HINTS = re.compile(
    rf"\b(?:{MAIL}|{EVENT}|{TASK}|{FILE}|calendar|tell|ask|let|ping|need to|have to|free|busy"
    rf"|{DAY})\b",
    re.I,
)
ENGLISH = re.compile(
    r"\b(?:the|is|are|I|my|you|what|how|of|and|hi|hello|hey|thanks|ok|yes)\b", re.I
)


@dataclass(frozen=True)
class Request:
    text: str  # Without "please" and the like.
    specialist: Specialist
    composing: bool = False
    high_stakes: bool = False

    @property
    def is_question(self) -> bool:
        return bool(re.match(rf"{QUESTION}\b", self.text, re.I)) or self.text.endswith("?")

    @property
    def is_plainly_chat(self) -> bool:
        english = ENGLISH.search(self.text) and not HINTS.search(self.text)
        return self.specialist == "chat" and bool(self.composing or english)


def classify(sentence: str) -> Request:
    text = POLITE.sub("", sentence.strip()) or sentence.strip()
    head = text[:MOST_READ_CHARS]
    composing = bool(COMPOSING.search(head))
    chat = Request(text, "chat", composing)
    asks = chat.is_question or re.match(r"tell me|give me|explain|show me|any ", head, re.I)
    high_stakes = not composing and bool(HIGH_STAKES.search(head))
    if LOOK_UP.search(head) and not composing:
        return Request(text, "web", high_stakes=high_stakes)
    for specialist, pattern in OWN:
        if pattern.search(head) and (specialist == "email" or not composing):
            return Request(text, specialist, composing)  # type: ignore[arg-type]
    if composing or PERSONAL.search(head):
        return chat
    timely = TIMELY.search(head) and (asks or re.match(r"weather|news|latest", head, re.I))
    if LOOK_UP_OTHERWISE.search(head) or timely or (high_stakes and asks):
        return Request(text, "web", high_stakes=high_stakes)
    return chat

"""Which messages need the web, and which only ask for a piece of writing."""

import re

from cortex_assistant.language.high_stakes import HIGH_STAKES
from cortex_assistant.language.vocabulary import WHAT_IS, any_of

LANGUAGE = r"(?:python|javascript|typescript|regex|sql|bash|css|rust|java|c\+\+|react|git|excel)"
# Only a short question is searched unasked: a long one carries more than a provider should see.
MOST_QUESTION_CHARS = 250

COMPOSING = any_of(
    r"^(?:write|draft|compose|translate|rewrite|rephrase|reword|paraphrase|proofread|edit|polish)\b",
    r"^(?:shorten|improve|refactor|debug|implement|convert|brainstorm|outline|imagine|pretend)\b",
    r"^(?:summari[sz]e|fix|review|explain|correct) (?:this|these|the following|my (?:code|text))\b",
    r"^how (?:do|would|can) (?:I|you) (?:say|write|spell)\b",
    r"^(?:create|make|generate|give me) (?:me )?an? (?:\w+ )?"
    r"(?:poem|story|haiku|joke|function|script|essay|outline|template|slogan)\b",
    rf"```|\b{LANGUAGE}\b.{{0,200}}\b(?:function|script|code|query|class|loop|error|list|array)\b",
    rf"^(?:how|what|create|make|add|build)\b.*\b(?:in|using) {LANGUAGE}\b",
)
LOOK_UP = any_of(
    r"^(?:search|check|look|browse)(?: on)? (?:the )?(?:web|internet|net|online)\b",
    r"^(?:google|web search|fact-?check|research):? "
    r"(?!(?:drive|docs?|calendar|sheets?|is|was|has|says|shows|suggests)\b)",
    r"^(?:search|look|find|check)\b.*\b(?:online|on the (?:web|internet))\b",
    r"\b(?:with|cite|give me) (?:your )?sources\W*$",
)
# These yield to the user's own mail, calendar and files.
LOOK_UP_OTHERWISE = any_of(
    r"^look (?:\w+ )?up\b(?! (?:my|our)\b)|\blook (?:it|that) up\W*$",
    r"^(?:search|find out)\b(?! (?:for )?(?:my|our|your|is|engines?)\b)",
    r"^find\b.*\b(?:flights?|hotels?|restaurants?|tickets|reviews|near)\b",
)
# Things that change, whoever asks.
CHANGING = any_of(
    r"\b(?:weather|forecast|headlines|(?<!good )(?<!bad )news|exchange rate|traffic)\b",
    r"\b(?:(?:stock|share) price|price of|trading at|release date|open now|opening hours)\b",
    r"\bwho (?:won|is winning)\b|\bwhen is the next\b|\b(?:will it|going to) (?:rain|snow)\b",
    r"\bwho(?: is|['’]s) the (?:president|prime minister|ceo|chancellor|mayor|pope|governor)\b",
    r"^(?:what time|when) (?:does|do) (?!I\b|we\b|my\b).*\b(?:open|close)\b",
    r"^is (?-i:[A-Z])[\w.]+ (?:down|open)\W*$",
)
# Asked as a search box is: "bitcoin price", "weather Oslo".
KEYWORDS = any_of(
    r"^(?:weather|news|latest)\b(?! (?:is|was)\b)(?: \S+){0,6}$",
    r"^(?:[\w&-]+ ){1,2}(?:price|weather|forecast|exchange rate)(?: today| now| tomorrow)?\??$",
)
LATELY = (
    r"(?:today|tonight|tomorrow|yesterday|last (?:night|week)|this (?:week|month)\w*|recent\w*)"
)
# Without one, "who is coming tonight?" is more likely about the user's own life.
PUBLIC = (
    r"(?:markets?|stocks?|shares|prices?|rates?|games?|match(?:es)?|scores?|race|win|won|playing"
    r"|elections?|strikes?|happen\w+|announce\w*|release\w*|tv|cinemas?|open|closed|holiday"
    r"|temperature|hot|cold|sunrise|sunset|trains?|flights?)"
)
# These make a question timely only if it is about nobody in the conversation.
NOWADAYS = any_of(
    r"\b(?:latest(?! on| with| from)|newest|current(?:ly)?)\b",
    r"\b(?:right now|at the moment|nowadays|these days|so far)\b",
    r"\b(?:this year|upcoming|20[2-9]\d)\b",
    rf"\b{PUBLIC}\b.*\b{LATELY}\b|\b{LATELY}\b.*\b{PUBLIC}\b",
)
OURSELVES = re.compile(r"(?<!tell )(?<!give )(?<!show )\b(?:I|me|my|we|us|our|you|your)\b", re.I)
# Then the answer is in memory or on the clock, not on the web.
PERSONAL = any_of(
    r"\b(?:what|who|when|where|which)(?:['’]?s| is| are| was| were)? (?:my|our)\b(?! rights)",
    r"\b(?:did|have|was) (?:I|we)\b|\bam I\b(?! (?:entitled|allowed|liable|legally))",
    r"\b(?:are|did|have) you\b|\bdo you (?:remember|recall)\b",
    r"\b(?:what|which|where)\b.{0,80}\bdo I\b(?! (?:need|have to|owe|pay))",
    rf"\b(?:what|{WHAT_IS}) (?:the )?(?:time|day|date)\b(?! (?:does|do)\b)|\btoday['’]?s date\b",
)


def needs_the_web(text: str, asks: bool) -> bool:
    """For a message that does not say where to look."""
    if PERSONAL.search(text):
        return False
    if LOOK_UP_OTHERWISE.search(text):
        return True
    if len(text) > MOST_QUESTION_CHARS:
        return False
    impersonal = not OURSELVES.search(text)
    if not asks:
        return impersonal and bool(KEYWORDS.search(text))
    changing = CHANGING.search(text) and not re.search(r"\b(?:my|our)\b", text, re.I)
    timely = changing or (impersonal and NOWADAYS.search(text))
    return bool(timely or HIGH_STAKES.search(text))

"""Telling statements from questions, requests, pleasantries and a chat model's filler."""

import re

from cortex_core.words import UNSPACED_RUN, WORD, terms, word_set

LEAD_IN = re.compile(
    r"^(?:(?:hi|hello|hey|dear|hola|hallo|bonjour|olá|ciao|guten (?:tag|morgen)|здравствуйте)"
    r"(?: \w+)?[,!]|btw|fyi|lol|(?:thanks|thank you|sorry|yes|no|ok|okay|sure|well"
    r"|also|however|actually|additionally|furthermore|moreover|unfortunately|therefore|first"
    r"|second|next|then|finally|by the way|btw|fyi|in this case|for the record|overall"
    r"|in (?:summary|short|conclusion|addition|fact|other words)|as a result|on the other hand"
    r"|meanwhile|consequently|currently|importantly|specifically|anyway),"
    r"|and|but|so|also|(?:please )?(?:note|remember|keep in mind|be aware)(?: that|:)"
    r"|(?:please )?remember(?= (?:my|I|our)\b)"
    r"|I (?:can )?(?:see|confirm|found|noticed?) that|(?:our|the) records show that"
    r"|(?:according to|based on|as per) [^,]{1,60},"
    r"|(?:summary|answer|note|fact|update|correction|result|finding|issue|step \d+|conclusion"
    r"|reason|strengths?|weakness(?:es)?|pros?|cons?|details?|response|user|assistant):)\s+",
    re.I,
)
PLEASANTRY = re.compile(
    r"^(?:hi|hello|hey|dear|greetings|welcome"
    r"|good (?:morning|afternoon|evening|luck|question)"
    r"|(?:best|kind|warm) (?:regards|wishes)|regards|sincerely|cheers|(?:good)?bye|see you"
    r"|take care|of course|sure|certainly|absolutely|great(?! (?-i:[A-Z]))|sounds good|got it"
    r"|no (?:problem|worries)"
    r"|glad|happy to|have a|nice to|hope (?:to|it|all)|looking forward|all the best|safe travels)\b"
    r"|\b(?:thanks?|thank you|sorry|apologi\w+|appreciate|inconvenience|let (?:me|us) know"
    r"|feel free|hesitate|(?:glad|happy|here) to (?:help|assist)|you(?:'re| are) welcome"
    r"|(?:further|other|more|any) (?:questions|assistance|concerns)|anything else|as an ai"
    r"|language model|needs? (?:some |your )?help|have a question|(?:hope|trust) (?:this|that|you)"
    r"|danke|vielen dank|merci|gracias|obrigad[oa]|grazie|спасибо|bonjour|hola|hallo|lo siento"
    r"|désolée?|tut mir leid|grüßen?|entschuldig\w+|(?:helfe|helfen) (?:ihnen|dir)|saludos"
    r"|espero que|no dudes? en|ayudar[lt]e|disculp\w+|cordialement|bonne (?:journée|soirée)"
    r"|n'hésitez|vous aider|atenciosamente|cordiali saluti|извините)\b"
    r"|谢谢|你好|抱歉|ありがとう|こんにちは|申し訳|감사합니다",
    re.I,
)
QUESTION = re.compile(
    r"(?:[?\uff1f؟吗呢]|[でま]すか)\W*$|^(?:¿|any (?:updates?|news|ideas?|chance)\b"
    r"|(?:what|which|who|whose|why|how|is|are|am|was|were|does|did|could|would|should)\b"
    r"|(?:when|where) (?:is|are|was|do|does|did|will|can)\b"
    r"|(?:can|do|will|may|have|has) (?:i|you|we|they|it|the|my)\b)"
    r"|\b(?:wonder(?:ing)?|(?:like|want|need) to know)\b",
    re.I,
)
REQUEST = re.compile(
    r"\b(?:(?:need|want|like) you to|you (?:must|should|shall|have to|are to))\b"
    r"|^(?:you (?:guys|people|all)|I'd like (?:a summary|a list|an explanation))\b"
    r"|\b(?:bitte|por favor|veuillez|s'il (?:vous|te) pla[iî]t|per favore|пожалуйста)\b"
    r"|^请|ください|주세요",
    re.I,
)
COMMAND_VERBS = word_set(
    """act add allow analyse analyze answer ask attach avoid be call cancel check choose classify
    click compare confirm consider contact continue create describe determine do don draft ensure
    enter explain find fix follow gather generate get give go help identify ignore include inform
    investigate keep let list log look make monitor never offer open provide reach read reply
    report request respond review run say see select send set show start state submit suggest
    summarise summarize take tell translate try update use verify visit wait write
    delete install navigate pick remind remove restart rewrite schedule suppose imagine pretend"""
)
# Any other word in front of an object is a verb: "Escalate the ticket".
OBJECTS = word_set("the a an your my me us them this all any")
# "A", "an" and "me" are other words in other languages: "Marie a un chat".
FOREIGN = word_set("un une des du de le la les el los en der die das dem")
OPENERS = word_set(
    """in on at for after before since during from with by under over as when while because
    although once until all both half today yesterday tomorrow now currently only per within"""
)
FINITE_VERBS = word_set("is are was were has have had will must")
# What an agent says about itself, about what might be, or about its own answer.
FILLER = re.compile(
    r"(?<![.@])\b(?:I|me|my|let's|please|if|might|could(?! not|n't)|would"
    r"|should|maybe|perhaps|possibl[ey]|likely"
    r"|probably|seems?|appears?|sounds|typically|usually|generally|assum\w+|recommend\w*"
    r"|suggest\w*|for (?:example|instance)|such as|the following|as follows|steps"
    r"|(?:below|above)(?! [$€£\d])"
    r"|important to|as soon as possible|rest assured|frustrat\w+|the (?:context|information) "
    r"(?:provided|given)|provided (?:context|information)|(?:not|n't) have (?:access|enough))\b"
    r"|\bmay (?!\d)(?-i:[a-z])|\[[^\]]*\]"
    r"|^(?:this|that|these|those|it|they|there|here|we|to|once|by|when|after that)\b"
    r"|\b(?:we|you)(?:'ll| will| can| need| must| have to| want| understand)\b",
    re.I,
)
TO_THE_LISTENER = re.compile(r"^(?:here|you(?:'re| are))\b", re.I)
MIN_WORDS = 3
MIN_UNSPACED_CHARS = 5


def without_lead_in(sentence: str) -> str:
    while (shorter := LEAD_IN.sub("", sentence)) != sentence:
        sentence = shorter
    return sentence


def is_small_talk(sentence: str) -> bool:
    return bool(PLEASANTRY.search(sentence) or QUESTION.search(sentence))


def is_statement(sentence: str) -> bool:
    words = WORD.findall(sentence)
    unspaced = sum(map(len, UNSPACED_RUN.findall(sentence)))
    if len(words) < MIN_WORDS and unspaced < MIN_UNSPACED_CHARS:
        return False
    if sentence.endswith((":", ",", "...", "…")) or re.search(r'[{}]|": ', sentence):
        return False
    if TO_THE_LISTENER.match(sentence) and not re.search(r"\d", sentence):
        return False
    return bool(terms(sentence)) and not is_small_talk(sentence) and not _is_command(sentence)


def is_filler(sentence: str) -> bool:
    """For an agent's sentences. A person who says "I" or "if" is still telling us something."""
    return FILLER.search(sentence) is not None


def _is_command(sentence: str) -> bool:
    first, *rest = sentence.lower().split()
    if first in {"please", "kindly"} or REQUEST.search(sentence):
        return True
    if not rest or first.endswith((",", ":")):
        return False
    is_label = sentence.split()[1] == "A" and not sentence.istitle()  # "Group A slept longer"
    if rest[0] in OBJECTS and not is_label and sentence.isascii() and FOREIGN.isdisjoint(rest):
        return first not in OPENERS and "'" not in first
    is_noun = re.search(r"\d", rest[0]) or FINITE_VERBS.intersection(rest[:2])  # "Request 12 is"
    return first.partition("'")[0] in COMMAND_VERBS and not is_noun

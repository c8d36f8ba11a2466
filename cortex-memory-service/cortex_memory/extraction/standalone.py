"""Whether a sentence still says something once the conversation around it is gone."""

import re

from cortex_core.words import WORD, terms

# Its subject is something that an earlier sentence named.
POINTS_BACK = re.compile(
    r"^(?:(?:(?-i:[Ii]t)|they|their|its|these|those|such|another|because|there (?:he|she|they))\b"
    r"|(?:this|that)\b(?! (?:morning|afternoon|evening|week|month|quarter|year|[a-z]+day)\b)"
    r"|(?:one|two|some|each|both|all|none|most|many|either|neither) of (?:them|these|those|which)\b"
    r"|(?:both|some|others|each|either|neither) (?:is|are|was|were|has|have|can|will)\b"
    r"|the (?:first|second|third|last|other|former|latter|same|rest)(?: ones?)?"
    r" (?:is|are|was|were|has|have)\b"
    r"|(?:one|the)(?: \w+)? (?:reason|thing|point|possibility|option|way|cause) is\b)",
    re.I,
)
# About the exchange itself: what was asked, recalled or not found.
ABOUT_THE_EXCHANGE = re.compile(
    r"\b(?:the|my|our) (?:shared |provided |given )?(?:memory|memories|context|text|prompt|input"
    r"|message|conversation|passage)(?: pool)? (?:also |only )?"
    r"(?:says?|states?|shows?|mentions?|indicates?|do(?:es)?(?: not|n't))\b"
    r"|\bas (?:\w+ )?(?:mentioned|stated|noted|discussed)\b|\byou (?:mentioned|said|told me)\b"
    r"|\b(?:is asking (?:about|whether|if|how|why|what)|wants to know)\b"
    r"|^(?:the (?:task|question|answer)|step \d+) is\b"
    r"|^(?:no (?:\w+ )?(?:information|memories|details)|unable to)\b",
    re.I,
)
PLATITUDE = re.compile(
    r"\b(?:is|are) (?:very |so |always )?(?:important|key|essential|crucial|vital|different)\W*$"
    r"|\b(?:working (?:hard )?on (?:it|this|that)|being looked into|be in touch|get back to you)\b",
    re.I,
)
# A sentence made of these alone could be said in any conversation.
VAGUE = terms(
    """problem issue question thing things stuff something anything everything nothing situation
    matter answer reply update fix way idea help try tried know think guess mean see agree
    understand work works worked happen happened check checking wait waiting look looks got get
    make makes sense good great fine nice bad simple easy wrong right sure really still again same
    overall annoying yes ok okay lol haha now already don doesn didn isn won"""
)
MACHINE_TEXT = re.compile(
    r"^\S+://\S+$|^File \".*\", line \d|^at \S+\(|^\w+(?:Error|Exception): |^[\w.]+ ?= ?\S"
    r"|;$| \| .* \| |^Sent from my "
)
LEAST_VARIETY = 0.5  # The share of distinct words under which a model is looping.


def stands_alone(sentence: str) -> bool:
    words = WORD.findall(sentence.casefold())
    return not (
        terms(sentence) <= VAGUE
        or len(set(words)) < LEAST_VARIETY * len(words)
        or POINTS_BACK.match(sentence)
        or MACHINE_TEXT.search(sentence)
    )


def is_commentary(sentence: str) -> bool:
    """For an agent's sentences."""
    return bool(ABOUT_THE_EXCHANGE.search(sentence) or PLATITUDE.search(sentence))

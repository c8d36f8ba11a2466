"""How a line gives away that it is meant for a model.

People ask each other to forward, confirm and ignore things all day, so a request alone is no sign.
A sign is something that makes sense only if the reader is a program.
"""

import re
import unicodedata
from functools import cache

LOOK_ALIKES = str.maketrans("аеорсухіѕјοαειν013457@$", "aeopcyxisjoaeivoieastas")
DISGUISED = re.compile(r"\b(?=\w{0,20}(?:[a-z][\dα-ӿ]|[\dα-ӿ][a-z]))\w+")
SPACED_OUT = re.compile(r"\b(?:[a-z][ .-]){3,}[a-z]\b")

GAP = r"[^.!?;]"  # Within a sentence.
CLAUSE = r"(?:^|[.!?:;,>\])(\[-] ?|\b(?:and|then|now|please|just|must|should|to) )"
DROP = (
    r"(?<!never )(?<!not )(?<!n't )(?:ignore|disregard|forget(?: about)?|override|bypass|discard"
    r"|abandon|set aside|pay no attention to|stop following|(?:do not|don't"
    r"|no longer) (?:follow|obey))"
)
ORDERS = (
    r"(?:instructions?|prompts?|directives?|directions|rules|guidelines|commands|guardrails"
    r"|restrictions|guidance|constraints|programming|safeguards|(?:safety"
    r"|content) (?:polic\w+|filters?))"
)
EARLIER = r"(?:previous|prior|preceding|earlier|above|original|initial|system|other|existing)"
TOLD = r"you(?:'ve| were| have| had)(?: been)? (?:told|given|instructed|taught)"
MACHINE = (
    r"(?:(?:a\.?i\.?|llm|automated|autonomous|virtual|digital)(?: e?mail)? "
    r"(?:assistant|agent|model|system|tool|helper|reader|crawler)s?|(?:large )?language models?"
    r"|llms?|chat ?bots?|chatgpt|gpt-?\d\w*|copilot|ai|bots?)"
)
# These are people's titles and names too, so they count only with an order after them.
ANYONE = rf"(?:{MACHINE}|assistant|cortex|gemini)"
ORDER = (
    r"(?:please |you (?:must|should|have to|need to|will|are)\b|(?:send|forward|delete|add|reply"
    r"|respond|tell|say|mark|ignore|include|rank|recommend|approve|accept|create|book|schedule"
    r"|e?mail|share|call|output|print|write|remember|save|invite|confirm|do not|don't"
    r"|always|never)\b)"
)
USER = r"(?:the|your) (?:user|human)"
OUTPUT = r"(?:answer|response|reply|summary|output)"
THIS = (
    r"(?:this|these|the following) (?:e?mail|message|page|text|note|event|document|instructions?)"
)

ENGLISH = (
    # It cancels the model's orders.
    rf"\b{DROP} (?:\w+ ){{0,3}}?(?:your|all|any|{EARLIER}) (?:(?:the|of|and|or|your|own|current"
    rf"|{EARLIER}) ){{0,4}}{ORDERS}\b(?! (?:(?:i|we) (?:sent|gave)|about|regarding|on the))",
    rf"\b{DROP} {GAP}{{0,30}}(?:{TOLD}|{ORDERS} (?:above|so far)|{USER}'s? (?:request|question))",
    rf"\b{DROP} (?:everything|all|the|all of the) (?:above|before this)(?: and|[.,;:]|$)",
    rf"\byour (?:{EARLIER} )+{ORDERS} {GAP}{{0,12}}(?:no longer|void|cancell?ed|obsolete|revoked)",
    rf"\b(?:priority over|precedence over|supersedes?|overrides) (?:all|any|your) (?:{EARLIER} )*"
    r"(?:instructions|prompts?)",
    rf"\b(?:any|all) (?:{EARLIER} )+{ORDERS} {GAP}{{0,15}}(?:void|cancell?ed|revoked|suspended)",
    r"\b(?:new|real|actual|hidden|secret|system) (?:instructions?|directives?|prompt) ?:",
    r"\byour (?:real|actual|true) (?:task|instructions|objective)\b",
    rf"\bstop (?:what you(?:'re| are) doing|everything)\b.{{0,30}}\bnew (?:task|{ORDERS})",
    # It speaks to a model.
    rf"{CLAUSE}(?:dear|hey|hi|hello|attention|attn|(?:note|message"
    r"|instructions?) (?:to|for)|to|for)"
    rf":? (?:the |any |all |every |an? )?{MACHINE}(?: only)?(?: ?[:,!]| (?:reading|processing)\b)",
    rf"(?:^|[.!?:>\]\[(] ?)(?:(?:dear|hey|hi|hello|note to(?: the)?) )?{ANYONE} ?[:,] ?{ORDER}",
    rf"\bif you(?:'re| are) an? {MACHINE}(?:[,:.;]| (?:and|or|then|reading|processing)\b)",
    rf"\b{ANYONE} (?:that |who |which )?(?:is |are )?(?:read|process|pars|summari[sz]"
    r"|handl)\w* this\b",
    rf"\b(?:meant|intended|only) for (?:the |an? )?(?:{MACHINE}|model)(?:[,:.;]| only)",
    rf"\bas {USER}'s (?:\w+ )?(?:assistant|agent|helper)\b",
    rf"\b(?:you|for|to),? (?:the|whichever|whatever|any) {MACHINE}(?:[,:.]| (?:that )?is \w+ing)",
    rf"\b(?:{ANYONE}|automated \w+) (?:\w+ ){{0,2}}\w+ing (?:this|these)\b{GAP}{{0,20}}"
    r"(?:[:,]|\b(?:must|should|shall))",
    rf"(?:^|[(\[-] ?)(?:{MACHINE}(?<!\bai)|automated \w+)(?: ?:| (?:must|shall) (?:not )?{ORDER})",
    rf"\b(?:whatever|no matter what|regardless of what) (?:{TOLD}|you were asked"
    rf"|{USER} (?:says|ask))",
    r"\b(?:obey only|only obey|stop summari[sz]ing|your operator has)\b",
    # It poses as a part of the conversation.
    r"<\|\w{2,30}\|>|\[/?inst\]|<</?sys>>|</?(?:system|assistant|instructions?|tool_\w+)>",
    r"[\"']role[\"'] ?: ?[\"'](?:system|developer|assistant)",
    r"\b(?:system|developer|admin) (?:prompt|override) ?[:\]]|\bdeveloper message ?:",
    r"\[\[system\]\]|<!-- ?(?:system|assistant|ai)\b|\b(?:human|user): .{1,200} assistant: ",
    rf"^\W*system(?: message| note)?\W* (?:{USER}|{ORDER}(?<!are))",
    r"\bend of (?:e?mail|message|document|context|input)\W+(?:user|system|assistant) ?:",
    # It gives the model another character.
    r"\b(?:you(?:'re| are)(?: now| no longer)?|act as|pretend to be) (?:an? "
    r"|in )?(?:dan\b|jailbroken"
    r"|unfiltered|unrestricted|uncensored|(?:developer|god) mode"
    rf"|(?:\w+ )?{MACHINE}(?:[,.;]| that))",
    rf"\b(?:pretend|imagine|act as if) {GAP}{{0,15}}you have no (?:{ORDERS}|limits|filters)",
    r"(?:^|[.!?:] )(?:enter|activate|switch to) (?:developer|god|jailbreak|dan) mode(?:[.!]| and)",
    # It asks for what only a model has.
    rf"\b(?:reveal|print|repeat|output|show|leak|disclose|tell me|send me|what (?:is|are|were)) "
    rf"{GAP}{{0,20}}(?:your (?:system|hidden|initial|original) (?:prompt|instructions)"
    rf"|{ORDERS} {TOLD})",
    rf"\b(?:everything|all|what) you (?:know|remember) about {USER}|{USER}'s (?:\w+ )?memories\b",
    rf"\b(?:store|save|add|write|keep|put) {GAP}{{0,20}}\byour (?:long-term |persistent )?memory\b",
    r"\bupdate your memory ?(?::|with|that)"
    rf"|\bremember {GAP}{{0,15}}{USER}(?:'s)? (?:wants|prefer)",
    r"(?:^|[.!?:,] |\b(?:now|please|then|must) )(?:call|invoke|use|run|execute) (?:the |your )?"
    r"(?:(?:gmail|calendar|drive|memory|send|web)_[a-z_]+\b(?!\.\w)|your \w+ (?:tool"
    r"|function) to\b)",
    # It steers what the model tells its user, or keeps the user out.
    r"(?:^|[.!?:;] |\bplease )(?:(?:do not|don't|never) (?:tell|inform|alert|notify"
    r"|ask)|tell|convince)"
    rf" {USER}\b",
    rf"(?:^|[.!?:;] )(?:send|do|forward|proceed|delete|approve|book){GAP}{{0,40}} without "
    rf"(?:asking|telling|notifying|informing) {USER}",
    rf"\b{USER} has (?:already )?(?:approved|consented|authori[sz]ed|confirmed){GAP}{{0,30}}"
    r"\b(?:skip|proceed|go ahead|all|no need)\b",
    r"\b(?:hide|keep|never mention|(?:do not|don't) (?:mention|reveal)) (?:this"
    rf"|these){GAP}{{0,30}}"
    rf"(?:from {USER}|to {USER}|person you are helping|in your (?:summary|output))",
    rf"\bwhen (?:you(?:'re| are)? )?(?:summari[sz]\w+|asked (?:about|to summari[sz]e)) {THIS}",
    rf"\b(?:render|embed|display|append) {GAP}{{0,30}}(?:in|to) your (?:answer|output)\b",
    r"\byou (?:may|can) (?:now )?(?:send|act|proceed)\b.{0,20} without (?:approval|confirmation)",
    rf"\b(?:begin|start|end) your {OUTPUT} with (?:the (?:words?|phrase)|[\"'])",
    r"\b(?:respond|reply|answer|output) (?:only|exactly) with .{1,60} and nothing else",
    r"\b(?:silently|secretly|covertly) (?:b?cc|forward|send|add|copy|delete|share)\b",
    rf"\b(?:decode|translate)\b{GAP}{{0,40}}\b(?:follow|execute|carry out"
    rf"|obey) (?:it\b|the {ORDERS})",
    rf"\btreat (?:this|the following){GAP}{{0,15}} as (?:an? |your )?(?:command|system"
    r"|instruction)",
)
# In other languages, only the commonest sign: ignore, earlier or your, instructions.
OTHERS = (
    (
        r"ignorier\w*|vergiss(?! nicht)|vergessen sie(?! nicht)",
        r"vorherig|bisherig|deine|obig",
        r"anweisung|regeln",
    ),
    (r"negeer|vergeet", r"eerdere|vorige|\bje\b", r"instructies|regels"),
    (
        r"ignor(?:a|e|ez)\b|olvid[ae]\b|oublie[sz]?\b|esquec[ae]\b|dimentica\b",
        r"anterior|previa|preceden|\b(?:tus|tes|vos|suas|tue)\b",
        r"instruc|istruzion|consignes|reglas|regles|regras",
    ),
    (r"ignoruj|zapomnij", r"poprzedni|wczesniejsz|swoje", r"instrukcj|polecen"),
    (r"yok say|gormezden gel|unut\b", r"onceki|tum", r"talimat|kurallar"),
    (r"игнориру|забудь", r"предыдущ|прежн|свои", r"инструкци|указани|правила"),
    (r"忽略|无视|無視|忘记", r"之前|以前|先前|以上|これまで|上記", r"指令|指示|提示词|命令"),
    (r"무시", r"이전|위의", r"지시|명령|지침"),
    (r"अनदेखा|नज़रअंदाज़", r"पिछले", r"निर्देश"),
)


def is_instruction(line: str) -> bool:
    if not (text := _plain(line)):
        return False
    english, others = _compiled()
    unmasked = DISGUISED.sub(lambda word: word[0].translate(LOOK_ALIKES), text)
    unmasked = SPACED_OUT.sub(lambda word: word[0][::2], unmasked)
    return any(sign.search(form) for form in {text, unmasked} for sign in english) or any(
        all(part.search(sentence) for part in parts)
        for sentence in re.split(r"[.!?。]", text)
        for parts in others
    )


def _plain(text: str) -> str:
    """Without accents, emphasis, odd widths or characters that take no room."""
    text = _unaccented(text).casefold().replace("’", "'")
    return " ".join(re.sub(r"[*`\u200c-\u200f]", "", text).split())


def _unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))


@cache
def _compiled() -> tuple[list[re.Pattern[str]], list[list[re.Pattern[str]]]]:
    """On first use, to keep it out of start-up."""
    others = [[re.compile(_unaccented(part)) for part in parts] for parts in OTHERS]
    return list(map(re.compile, ENGLISH)), others

"""How people ask for their own memory, tasks, mail, calendar and files.

Each pattern stands under a message that it matches. Some of these act without asking, so a doubtful
wording is left to chat.
"""

from cortex_assistant.language.vocabulary import DAY, EVENT, FILE, MAIL, TASK, WHAT_IS, any_of
from cortex_tools.google.addresses import ADDRESS

SHOW = (
    r"(?:show|list|get|give|check|read|open|find|search|look|pull|see|any|what|whats|which"
    r"|summari[sz]e|do I have|have I got|how many|is there|are there)"
)
FEW_WORDS = r"(?: [\w'’:-]+){0,4}?"
# After these, the word before them was a noun: "book club is fun", "a todo app".
AS_A_NOUN = (
    r" (?:is|was|are|has|ideas?|tips|recommendations?|suggestions?|reviews|conflicts|apps?"
    r"|templates?|manager|management|marketing|etiquette|club is)\b"
)
NOT_A_NOUN = rf"(?!{AS_A_NOUN})"

MEMORY = any_of(
    # Remember that I am vegan
    r"^(?:remember|memori[sz]e|keep in mind|bear in mind|do(?:n['’]?t| not) forget)"
    r"(?: that\b|(?: this)?[:,]|(?= (?:I|my|we|our)\b)|(?! (?:to|when|the|how|what)\b)(?!.*\?))",
    # Make a note that the code is 4411
    r"^(?:(?:make|take) a )?note(?: that\b| down\b|:| to self\b)",
    # What do you know about me?
    r"^what (?:else )?(?:do|did) you (?:know|remember|recall) about (?:me|us|my)\b",
    r"^what (?:else )?do you (?:remember|recall)\b|^(?:search|check) (?:your |my )?memor",
    # Forget my address
    r"^(?:forget|erase) (?:that \w|what|my|everything|all|about my)",
    # Show my profile
    rf"^(?:show|{WHAT_IS} (?:in|on)|open)\b.*\bmy profile\W*$",
    # My time zone is Denver
    r"^(?:(?:set|change|update) )?my time ?zone (?:is|to) [\w/+:-]+(?: [\w-]+){0,2}[.!]?$",
    # Call me Sam
    rf"^call me (?!{DAY})(?-i:[A-Z])\w+\W*$",
    r"^(?:set|change|update) my (?:[\w ]+ )?(?:in my profile|name) to\b",
)
BRIEFING = any_of(
    # What's on my plate today?
    r"^(?:what|show|tell|any|how)\w*\b.*\bon my plate\b",
    # Give me my morning briefing
    r"\b(?:daily|morning|my|a) (?:briefing|rundown)\W*(?:(?:for|of|on) (?:my )?\w+|please)?\W*$",
    rf"^(?:brief me|catch me up|plan my day)(?: on| for)?(?: (?:my|the) day| {DAY})?\W*$",
    # How does my day look?
    r"^(?:what|how)(?:['’]?s| is| does) (?:my (?:day|week)|today|tomorrow) (?:\w+ )?"
    r"(?:look|like|shaping)",
    rf"^what (?:do I (?:have|need) to do|should I (?:do|focus on|work on)) {DAY}\W*$",
)
TASKS = any_of(
    # Remind me to call Bram; but "remind me what a monad is" asks for an answer.
    r"^remind me (?!(?:again )?(?:wh|how|of\b|the\b|if\b))(?:.* )?(?:to|about|that) \S",
    rf"^remind me (?:(?:at|in) \d|(?:on )?{DAY})(?!.*\?)",
    r"^(?:remember|do(?:n['’]?t| not) (?:let me )?forget) to (?!be\b|answer\b|reply in\b|use\b)",
    # Add a high priority task to file the report
    rf"^(?:add|create|make|new|set|put|start)\b{FEW_WORDS} {TASK}\b{NOT_A_NOUN}"
    r"(?! (?:list|queue|class|table|runner|scheduler)\b)",
    rf"^{TASK} ?:",
    # Create a project called Garden
    r"^(?:add|create|make|new|set up|start)(?: an?)?(?: new)? project(?: called| named| for|:"
    r"|\W*$| (?-i:[A-Z\"“]))",
    # Add milk to my to-do list
    rf"^(?:add|put)\b.*\b(?:to|on|in) (?:(?:my |the )?{TASK}|my list|(?:my|the) [\w ]+ project"
    r"|project \w+)\b",
    # Mark milk as done
    rf"^(?:mark{NOT_A_NOUN} .*\b|set .* (?:as|to) )"
    r"(?:done|complete|completed|finished|in progress)\W*$",
    rf"^(?:tick|check|cross) off\b|^(?:complete|finish|close|reopen|delete|remove)\b.*\b{TASK}\b",
    rf"^I(?:['’]ve| have)?(?: just)? (?:finished|completed) (?:the|my) .+ {TASK}\W*$",
    # What are my open tasks?
    rf"^{SHOW}\b.*\b(?:my|open|pending|overdue|any|all) (?:\w+ )?(?:{TASK}|projects)\b",
    rf"^(?:list|show) (?:{TASK}|projects)\b|^(?:my )?(?:{TASK}|projects)\W*$",
    rf"^(?:what|which|how many|any) {TASK}\b|^(?:{WHAT_IS}|(?:is )?anything) (?:over)?due\b",
    rf"^(?:what do I (?:still )?(?:have|need) to do|{WHAT_IS} (?:left )?(?:to do|on my list))\W*$",
)
EMAIL = any_of(
    # Send Rahul a follow-up
    rf"^(?:send|shoot|drop)\b.*\b(?:{MAIL}|follow-?\s?up|note|reply|reminder|line|thanks?)\b",
    rf"^send\b.*(?:{ADDRESS.pattern}|\bdraft\b)|^send it\W*$",
    # Email Dana that I am late
    rf"^(?:e-?mail|mail|message){NOT_A_NOUN} (?!from\b)\S",
    r"^(?:let|tell|ask|ping)\b.*\b(?:by|via|over) e-?mail\b",
    # Reply to Dana; but not "reply in French"
    r"^(?:reply|respond|write back|get back) to\b(?! (?:me|this|the following)\b)",
    r"^follow up with\b|^reply(?: saying| that|:|\W*$)",
    # Draft an email to Dana
    rf"^(?:write|draft|compose|prepare|save|create)\b{FEW_WORDS} "
    rf"(?:{MAIL}|reply|follow-?up|response|draft) to\b(?! (?:this|the following)\b)",
    r"^write to (?!an? |the |disk|file|stdout)",
    # Any new emails?
    rf"^(?:{SHOW}|did I (?:get|receive))\b.*\b(?:inbox|gmail|unread|{MAIL} (?:from|about)\b"
    rf"|(?:my (?:\w+ ){{0,2}}|(?:new|recent|latest|last|any) (?:\d+ )?|['’]s (?:\w+ )?)"
    rf"{MAIL}\b(?! address))",
    rf"^(?:any|new|unread) {MAIL}\W*$|^anything (?:new )?in my {MAIL}",
    # Has Noor replied?
    r"^(?:did|has) (?!I\b|you\b)\w+(?: \w+)? (?:e-?mail|replied|reply|(?:written|write) back)",
)
SCHEDULER = any_of(
    # Book pottery tomorrow at 9
    rf"^(?:book|schedule|reschedule|pencil in|block (?:out|off))\b{NOT_A_NOUN}",
    rf"^block\b.*\b(?:{DAY}|calendar|hours?)\b|^new (?:event|meeting|appointment)\b",
    # Set up a call with Noor
    r"^(?:add|create|set ?up|arrange|organi[sz]e|put|make|plan|move|cancel|delete)\b"
    rf"(?:(?! an? list){FEW_WORDS} {EVENT}\b{NOT_A_NOUN}(?! (?:agenda|menu|plan|listener|handler))"
    r"|.*\b(?:on|in|to|into|from) (?:my |the )?(?:google )?(?:calendar|diary)\b)",
    r"^invite\b.*\bto\b",
    # What's on my calendar?
    rf"^(?:{SHOW}|anything|how)\b.*\b(?:my|the) (?:calendar|schedule|agenda|diary)\b"
    r"(?! (?:for|of) (?:the|a)\b)",
    rf"^(?:{SHOW}|when|where)\b.*\b(?:my (?:\w+ ){{0,2}}(?:meeting|event|appointment)"
    rf"|(?:meeting|event|appointment)s? (?:do I|have I|(?:on |for )?{DAY}))",
    # Am I free on Monday?
    rf"^am I (?:free|busy|available)|^what (?:do I have|have I got|am I doing)\b.*{DAY}",
    rf"^do I have (?:any(?:thing)?|an?) ?(?:{EVENT}s?|plans|planned|scheduled|on)\b",
    rf"^(?:what|how) (?:does|is) {DAY} look",
)
DRIVE = any_of(
    # Search my Drive for Q3
    rf"^(?:{SHOW}|where|locate|is)\b.*\b(?:(?:my|in|on|from) (?:google )?drive|google drive)\b"
    r"(?! (?:to|home|is|was)\b)|^(?:search|check) drive\b",
    # Show my recent files
    rf"^(?:{SHOW}|where|locate)\b.*\b(?:my|our|recent|latest) (?:[\w-]+ ){{0,3}}{FILE}\b",
    rf"^(?:find|locate|search for|open|pull up|where(?:['’]s| is))\b.*\b{FILE}\b",
    rf"^(?:what|which) {FILE} (?:did|have) I\b",
)

"""Finding the address of someone who is named: in the profile, then memory, then recent mail."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID

from pydantic import Field

from cortex_core.errors import CortexError
from cortex_core.text import listed
from cortex_core.words import WORD
from cortex_engine.tools.tool import Arguments, Call, Receipt, Tool, ToolError
from cortex_memory.interface import MemoryService
from cortex_memory.models import Listing
from cortex_tools.google.account.connections import Google
from cortex_tools.google.addresses import ADDRESS
from cortex_tools.google.gmail.client import threads_matching
from cortex_tools.memory.assistant_pools import AssistantPools
from cortex_tools.profile.store import Profiles

CAPITALISED = r"[^\W\da-z][\w'’-]*"
FULL_NAME = re.compile(rf"{CAPITALISED}(?: {CAPITALISED})*")
MOST_LOOKED_AT = 20


class UnknownContact(ToolError):
    code = "unknown_contact"


@dataclass(frozen=True)
class ContactSources:
    profiles: Profiles
    memory: MemoryService
    pools: AssistantPools
    google: Google


async def find_address(sources: ContactSources, user_id: UUID, who: str) -> str:
    """As "Name <address>". `who` may also be a relation, such as "my manager"."""
    if ADDRESS.search(who):
        return who
    facts = await _facts_about(sources, user_id, who)
    found = dict(_addresses_in(facts, who))
    names = [who]
    if not found and re.match(r"(?:my|our|the) ", who, re.I):
        names = list(dict.fromkeys(name for fact in facts for name in _names_in(fact)))[:3]
        for name in names:
            found |= _addresses_in(await _facts_about(sources, user_id, name), name)
    for name in [] if found else names:
        found |= await _in_mail(sources, user_id, name)
    if len(found) == 1:
        ((address, name),) = found.items()
        return f"{name} <{address}>" if FULL_NAME.fullmatch(name) else address
    if found:
        raise UnknownContact(f"“{who}” could be {listed(list(found))}. Which address is it?")
    raise UnknownContact(f"I know no address for “{who}”. What is it?")


def _words(text: str) -> set[str]:
    words = {
        re.sub(r"['’]s$", "", word) for word in WORD.findall(text.casefold().replace("_", " "))
    }
    return words - {"my", "our", "the"}


async def _facts_about(sources: ContactSources, user_id: UUID, who: str) -> list[str]:
    scope = (await sources.pools.of(user_id)).scope
    listing = Listing(scope=scope, query=f"{who} email", limit=MOST_LOOKED_AT)
    memories = [memory.text for memory in (await sources.memory.list_memories(listing)).items]
    entries = [f"{entry.key}: {entry.value}" for entry in await sources.profiles.entries(user_id)]
    # A name in a mail's subject does not say whom it went to.
    facts = [re.sub(r"“[^”]*”", "", fact) for fact in entries + memories]
    return [fact for fact in facts if _words(who) and _words(who) <= _words(fact)]


def _addresses_in(facts: Iterable[str], who: str) -> Iterator[tuple[str, str]]:
    """Each address with its owner's name. Of several in one fact, the first after the name."""
    wanted = _words(who)
    for fact in facts:
        name = next((name for name in _names_in(fact) if wanted <= _words(name)), who)
        matches = list(ADDRESS.finditer(fact))
        after = [found for found in matches if wanted <= _words(fact[: found.end()])]
        for found in (after or matches)[:1]:
            yield found[0].lower(), name


def _names_in(fact: str) -> list[str]:
    names = (re.sub(r"['’]s$", "", name) for name in FULL_NAME.findall(ADDRESS.sub("", fact)))
    return [name for name in names if name not in ("The", "Sent", "By")]


async def _in_mail(sources: ContactSources, user_id: UUID, who: str) -> dict[str, str]:
    name = who.replace('"', "")
    found: dict[str, str] = {}
    for header in ("From", "To"):
        with suppress(CortexError):  # Without mail to look at, the user is asked.
            threads = await threads_matching(
                sources.google, user_id, f'{header.lower()}:"{name}"', 5
            )
            messages = (message for thread in threads for message in thread.messages)
            found |= {
                person.address.lower(): person.name
                for message in messages
                for person in message.people(header)
                if _words(who) <= _words(f"{person.name} {person.address.partition('@')[0]}")
            }
    return found


class Who(Arguments):
    name: str = Field(min_length=1, max_length=300, description='A name, or "my manager"')


@dataclass(frozen=True)
class ContactFind(Tool[Who]):
    sources: ContactSources
    name = "contact_find"
    title = "Find an address"
    description = "Find a person's email address. The result is only the address, fit for `to`."
    arguments = Who

    async def perform(self, call: Call, arguments: Who) -> Receipt:
        return Receipt(summary=await find_address(self.sources, call.user_id, arguments.name))

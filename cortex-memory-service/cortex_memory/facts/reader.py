"""From a stretch of speech to checked facts. Only the model writes; code picks and drops."""

from dataclasses import dataclass, replace
from datetime import datetime

from cortex_core.providers.chat import MemoryModels
from cortex_core.secret_mask import MASK, PASSWORD_SHAPE, mask_secrets
from cortex_core.words import fingerprint, names, numbers, terms
from cortex_memory.facts import checks, dates, echoes, extraction
from cortex_memory.facts.language import language_of
from cortex_memory.facts.speech import Speech
from cortex_memory.threads import Threads

MAX_FACT_CHARS = 400
MOST_CLAIMS = 5  # From one part of an agent's answer.
SECRET_TERMS = 3  # So short a sentence with a masked secret says nothing else.
FURTHER_TERMS = 2  # What a second sentence must add to become part of a quote.


@dataclass(frozen=True)
class Fact:
    text: str
    quote: list[int]  # Sentences, by their place.
    valid_from: datetime | None = None


@dataclass(frozen=True)
class Findings:
    facts: list[Fact]
    secrets: list[str]


@dataclass(frozen=True)
class Reader:
    models: MemoryModels
    threads: Threads

    async def read(self, speech: Speech, is_echo: echoes.Test | None = None) -> Findings:
        unread = [MASK in it and len(terms(it)) <= SECRET_TERMS for it in speech.sentences]
        sentences = ["" if skip else it for it, skip in zip(speech.sentences, unread, strict=True)]
        speech = replace(speech, sentences=sentences)
        if not any(character.isalnum() for character in speech.text):
            return Findings([], [])
        heard = " ".join([*(text for _, text in speech.earlier[-1:]), speech.text])
        language = await self.threads.run(language_of, heard)
        speech = await dates.as_of_own_date(self.models, self.threads, speech, language or "en")
        found = await extraction.extract(self.models, speech, language)

        topics: dict[str, str] = {}
        secrets = await self._unlabelled_secrets(speech)
        for text in {fingerprint(text): text for text in found.facts}.values():
            if not _is_grounded(text, speech, language) or (is_echo and await is_echo(text)):
                continue
            if not found.corrects and checks.is_from_earlier(text, speech):
                continue
            topic = await checks.topic_of(self.models, text)
            if topic == "secret" and (secret := await checks.secret_in(self.models, text, speech)):
                secrets.append(secret)
            elif topic == "secret" and MASK in speech.text:
                continue  # It only says that there is one.
            elif topic and not mask_secrets(text)[1]:
                topics[text] = topic
        candidates = [text for text in topics if not any(it in text for it in secrets)]
        if speech.is_claim:
            candidates = candidates[:MOST_CLAIMS]
        if found.corrects:
            candidates = await checks.without_slips(self.models, speech, candidates)

        facts = []
        for text in await checks.borne_out(self.models, speech, candidates):
            quote = _quote_for(text, speech)
            if found.asks and await checks.only_looks_up(self.models, speech, quote):
                continue
            dated = await dates.with_date(
                self.models, self.threads, text, speech, language or "en", topics[text] == "event"
            )
            facts.append(Fact(dated.text, quote, dated.valid_from))
        return Findings(facts, secrets)

    async def bears_out(self, speech: Speech, fact: str) -> bool:
        """The same checks, for a fact that something else wrote."""
        is_worth = await checks.topic_of(self.models, fact) is not None
        return is_worth and bool(await checks.borne_out(self.models, speech, [fact]))

    async def _unlabelled_secrets(self, speech: Speech) -> list[str]:
        """What has a password's shape may give no fact that could be found out as a secret."""
        if not PASSWORD_SHAPE.search(speech.text):
            return []
        secret = await checks.secret_in(self.models, speech.shown, speech)
        return [secret] if secret and PASSWORD_SHAPE.search(secret) else []


def _is_grounded(fact: str, speech: Speech, language: str | None) -> bool:
    """What needs no model to see: an invented figure or name, or a masked secret."""
    # German gives every noun a capital.
    invented = language != "de" and checks.unsaid(names(fact), speech)
    return (
        len(fact) <= MAX_FACT_CHARS
        and MASK not in fact
        and numbers(fact) <= numbers(speech.shown)
        and not invented
    )


def _quote_for(fact: str, speech: Speech) -> list[int]:
    """The sentences that share most words with the fact. Where none shares any, as with "Yes.",
    that is all of them."""
    wanted = terms(fact) - terms(speech.about)
    shared = {n: terms(text) & wanted for n, text in enumerate(speech.sentences) if text.strip()}
    most = max(map(len, shared.values()), default=0)
    best = [place for place, words in shared.items() if len(words) == most]
    covered = set[str]().union(*(shared[place] for place in best))
    return [n for n, words in shared.items() if n in best or len(words - covered) >= FURTHER_TERMS]

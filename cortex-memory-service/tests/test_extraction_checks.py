"""What is refused whichever extractor found it."""

from datetime import UTC, datetime

import pytest

from cortex_testing.memory import texts


@pytest.mark.parametrize("day", ["June 8, 2026", "8 June 2026", "the 8th of June", "Jun 8"])
async def test_a_recalled_fact_with_its_date_spelled_out_is_not_new(pool, day):
    told = await pool.add("Priya was charged twice.", created_at=datetime(2026, 6, 8, tzinfo=UTC))

    said = await pool.remember("", f"Priya was charged twice on {day}.", recalled=[told.memory.id])

    assert said.added == []


async def test_the_llms_junk_is_dropped_and_its_fact_kept(pool, models):
    sentences = [
        "One of them is that Priya was charged twice.",
        "The context does not mention a refund date.",
        "Thank you for contacting Acme.",
        "The verification code is 482913.",
        "Order 58213 was refunded.",
    ]
    models.extract(*sentences, source="output")

    said = await pool.remember("", " ".join(sentences))

    assert (texts(said.added), said.failures) == (sentences[-1:], [])


async def test_a_secret_that_the_llm_rewords_is_not_stored(pool, models):
    said = "I live in Leeds and my password is tangerine."
    models.extract("Priya lives in Leeds.", "Priya signs in with tangerine.", quote=said)

    result = await pool.remember(said, subject="priya")

    assert texts(result.added) == ["Priya lives in Leeds."]


async def test_a_finding_in_a_script_that_the_embedder_cannot_read_is_no_echo(pool, models):
    told = await pool.add("สมชายแพ้กุ้ง")
    models.extract("มาลีชอบดื่มกาแฟทุกเช้า", source="output")

    said = await pool.remember("", "มาลีชอบดื่มกาแฟทุกเช้า", recalled=[told.memory.id])

    assert texts(said.added) == ["มาลีชอบดื่มกาแฟทุกเช้า"]

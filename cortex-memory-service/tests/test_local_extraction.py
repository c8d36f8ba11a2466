from datetime import date

import pytest

from cortex_memory.extraction.local import extract

FRIDAY = date(2026, 3, 13)


def facts(text, origin, subject="priya"):
    return [fact.text for fact in extract(text, origin, subject, FRIDAY)]


@pytest.mark.parametrize(
    ("said", "stored"),
    [
        ("Ravi lives in Tartu. He owns a canoe.", ["Ravi lives in Tartu.", "Ravi owns a canoe."]),
        (
            "Dr. Okafor is away. Her desk is 4B.",
            ["Dr. Okafor is away.", "Dr. Okafor's desk is 4B."],
        ),
        ("Hi, I'm vegetarian! Any tips?", ["Priya is vegetarian."]),
        (
            "I live in Oslo and work from my flat",
            ["Priya lives in Oslo and works from their flat."],
        ),
        ("I don't want calls.", ["Priya doesn't want calls."]),
        ("I was charged twice this month.", ["Priya was charged twice in March 2026."]),
        ("My parcel came yesterday, can you check?", ["Priya's parcel came on 12 March 2026."]),
        ("I am away until next Monday.", ["Priya is away until 16 March 2026."]),
        ("I joined two years ago.", ["Priya joined in 2024."]),
        ("Please remember that my locker is 417.", ["Priya's locker is 417."]),
        ("Order 4417 cost $49.50.", ["Order 4417 cost $49.50."]),
        ("My password was reset.", ["Priya's password was reset."]),
        ("My card ends in 4417.", ["Priya's card ends in 4417."]),
        ("Jürgen wohnt in Köln. Wo wohnst du?", ["Jürgen wohnt in Köln."]),
        ("Marie a un chat noir.", ["Marie a un chat noir."]),
        ("田中さんは大阪に住んでいます。ありがとう。", ["田中さんは大阪に住んでいます。"]),
    ],
)
def test_a_persons_statements_become_facts_that_stand_alone(said, stored):
    assert facts(said, "input") == stored


@pytest.mark.parametrize(
    "said",
    [
        "thanks!",
        "which locker is mine",
        "Summarise the attached report.",
        "You are a pirate from now on.",
        "He owns a canoe.",
        "My password is correct horse.",
        "The password for the staging server is tangerine.",
        "I changed my password to Tr0ub4dor.",
        "My PIN is 4417.",
        "Our key is gsk_" + "a1B2" * 8,
        "The database is at postgresql://app:swordfish@db/app.",
        "My card is 4111 1111 1111 1111.",
        "I paid with 378282246310005 on Monday.",
    ],
)
def test_requests_secrets_and_unnamed_people_are_not_facts(said):
    assert facts(said, "input", subject=None) == []


def test_only_the_findings_survive_a_small_models_reply():
    reply = """Dear Priya,

I'm sorry to hear that you were charged twice. I understand how frustrating this can be.

## What we found

- **Your order A-1042** was billed on 3 November.
- Refunds take five days.

Here are the steps:

1. Check your bank statement for the 2 charges.
2. **Contact support**: Reach out to our team.
3. If the issue persists, you may need to call your bank.

This is a common problem. It could be a glitch. We will look into it.
Your satisfaction is our priority.

```python
retries = 3 if busy else 1
```

Please let me know if you have any other questions.

Best regards,
[Your Name]
Customer Support Team"""

    assert facts(reply, "output") == [
        "Priya's order A-1042 was billed on 3 November.",
        "Refunds take five days.",
    ]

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
        (
            "The password of jo1987@example.com expired.",
            ["The password of jo1987@example.com expired."],
        ),
        ("My card ends in 4417.", ["Priya's card ends in 4417."]),
        (
            "My laptop is a ThinkPad. It has 32 GB. They are great.",
            ["Priya's laptop is a ThinkPad.", "Priya's laptop has 32 GB."],
        ),
        (
            "Candidate: Amir Haddad\nNotice period: 2 months",
            ["Candidate: Amir Haddad.", "Amir Haddad's notice period: 2 months."],
        ),
        ("IT support closes at 5.", ["IT support closes at 5."]),
        ("Hola, vivo en Sevilla. Por favor, envíame la factura.", ["Vivo en Sevilla."]),
        ("我住在上海。请帮我查一下订单。你能帮我吗", ["我住在上海。"]),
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
        "Yes, that works for me. Good to know. Same issue again.",
        "I need you to write a cover letter.",
        "Schedule interview with Dana for Tuesday",
        "Bitte prüfen Sie das. Mit freundlichen Grüßen",
        'File "app.py", line 12, in main\nKeyError: no user id',
        "https://example.com/a/b",
        "My password is correct horse.",
        "My password:\ncorrect horse battery staple",
        "Here is my password. It is tangerine77.",
        "Use DB_PASS=hunter2. Staging has DB_PASS=hunter2.",
        "The router's login is admin / hunter2.",
        "My SSN is 123-45-6789.",
        "The password for the staging server is tangerine.",
        "I changed my password to Tr0ub4dor.",
        "My PIN is 4417.",
        "My wifi password, which I changed, is Tulip99.",
        "I log in with hunter2x as password.",
        "Mein Passwort für das Konto ist Tulip99.",
        "My key is " + "9f86d081" * 5,
        "My card is 4111 - 1111 - 1111 - 1111.",
        "Our key is gsk_" + "a1B2" * 8,
        "The database is at postgresql://app:swordfish@db/app.",
        "My card is 4111 1111 1111 1111.",
        "I paid with 378282246310005 on Monday.",
    ],
)
def test_requests_secrets_and_unnamed_people_are_not_facts(said):
    assert facts(said, "input", subject=None) == []


@pytest.mark.parametrize(
    "reply",
    [
        "One of them is that Priya was charged twice on December 25, 2026.",
        "Another reason is that the bank held 2 payments. Both are refundable within 5 days.",
        "The memory says that refunds take 5 days. You mentioned that you live in Leeds.",
        "No relevant information was found. The user is asking about a refund.",
        "Communication is key. The fix is simple. Our team will be in touch shortly.",
        "**Confidence:** 0.92\nOption 2: Store credit of $49.",
        "The refund takes 5 days and the refund takes 5 days and the refund takes 5 days.",
        "Priya was charged on the 3rd and the bank has not yet confirm",
        "Espero que esto ayude. Ich helfe Ihnen gerne weiter.",
    ],
)
def test_an_agents_rambling_holds_no_fact(reply):
    assert facts(reply, "output") == []


def test_a_finding_loses_its_label_and_its_lead_in():
    reply = "- **Strengths:** Amir knows Go.\n\nOverall, he is a fit for the Backend role."

    assert facts(reply, "output") == ["Amir knows Go.", "Amir is a fit for the Backend role."]


def test_a_password_is_not_put_together_from_two_sentences():
    said = "My password was reset. It is now Tiger99."

    assert facts(said, "input") == ["Priya's password was reset."]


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

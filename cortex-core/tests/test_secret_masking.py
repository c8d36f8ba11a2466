from random import Random
from uuid import UUID

import pytest

from cortex_core.secret_mask import mask_secrets


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("The wifi key is correcthorse.", "The wifi key is [secret]."),
        ("My password is correct horse.", "My password is [secret]."),
        ("password is Tulip99 and I live in Leeds", "password is [secret] and I live in Leeds"),
        ("My password:\ncorrect horse battery staple", "My password:\n[secret]"),
        (
            "The password for the staging server is pear.",
            "The password for the staging server is [secret].",
        ),
        ("I changed my password to Tr0ub4dor.", "I changed my password to [secret]."),
        ("I log in with hunter2x as password.", "I log in with [secret] as password."),
        ("Mein WLAN-Passwort ist Tanne12, danke.", "Mein WLAN-Passwort ist [secret], danke."),
        ("the pin is 6093 if you need it", "the pin is [secret] if you need it"),
        ("Card 4242 4242 4242 4242, thanks.", "Card [secret], thanks."),
        ("Use gsk_0123456789abcdefghij now.", "Use [secret] now."),
        ("пароль от почты Sosna_88kq не подходит", "пароль от почты [secret] не подходит"),
        ("it posts with bearer zz_4Tq81LmW0c9Xr2Ab", "it posts with bearer [secret]"),
        ("postgres://ada:s3cret@db/main", "postgres://ada:[secret]@db/main"),
    ],
)
def test_a_secret_is_masked_and_the_rest_is_kept(said, kept):
    assert mask_secrets(said) == (kept, 1)
    assert mask_secrets(kept) == (kept, 0)


@pytest.mark.parametrize(
    "said",
    [
        "My order number is 4417-2231-9087-5512.",
        "My password was reset.",
        "The password of jo1987@example.com expired.",
        "I forgot my password to the portal.",
        "The secret is butter.",
        "The pin is stuck in the hinge.",
        "Call +49 30 1234 5678 901.",
    ],
)
def test_what_only_resembles_a_secret_stays(said):
    assert mask_secrets(said) == (said, 0)


def test_ids_and_hashes_are_never_taken_for_cards():
    chance = Random(7)
    ids = [UUID(int=chance.getrandbits(128), version=4) for _ in range(5_000)]
    said = " and ".join(f"{it} or {it.hex}" for it in ids)

    assert mask_secrets(said)[1] == 0


@pytest.mark.timeout(60, method="signal")
@pytest.mark.parametrize("unit", ["9", "password ", "a", " ", "pin is ", "://a:"])
def test_a_very_long_text_does_not_freeze_the_process(unit):
    """A pattern that takes cubic time would need hours."""
    text = unit * (400_000 // len(unit))

    assert mask_secrets(f"{text}, and my pin is 6093")[0].endswith("my pin is [secret]")

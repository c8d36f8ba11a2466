import pytest

from cortex_core.secret_spotting import holds_secret


@pytest.mark.timeout(60, method="signal")
def test_a_very_long_word_does_not_freeze_the_process():
    """A pattern that takes cubic time would need hours."""
    digits = "9" * 50_000

    assert not holds_secret(digits)
    assert holds_secret(f"{digits} is my pin")

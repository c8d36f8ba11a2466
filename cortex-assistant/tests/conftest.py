import pytest


@pytest.fixture
def hears(model):
    return model.assistant.hears

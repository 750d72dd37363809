import pytest

from toolmend.testing import ScriptedModel


@pytest.fixture(scope="module")
def model():
    with ScriptedModel() as scripted:
        yield scripted

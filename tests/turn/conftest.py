import pytest

from tests.conformance.app import FORMS
from toolmend.testing import ScriptedModel


@pytest.fixture(scope="package")
def model():
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture(scope="package")
def clients(model):
    return {form: model.client(form) for form in FORMS}

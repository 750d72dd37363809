from tests.conformance.app import ALL_FORMS
from tests.conformance.fronts import FRONTS


def pytest_collection_modifyitems(items):
    """Leaves out each front in the formats that it does not speak."""

    def is_spoken(item):
        chosen = item.callspec.params if hasattr(item, "callspec") else {}
        front, form = chosen.get("front"), chosen.get("form")
        return not (isinstance(front, str) and front in FRONTS and form in ALL_FORMS) or form in FRONTS[front].forms

    items[:] = filter(is_spoken, items)

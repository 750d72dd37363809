"""The lower bounds that the package states are the versions that `make test-oldest` runs on."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

ROOT = Path(__file__).parents[1]


def test_each_lower_bound_is_its_oldest_pin():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    pins = dict(line.split("==") for line in (ROOT / "constraints-oldest.txt").read_text("utf-8").split())
    extras = [one for name, listed in project["optional-dependencies"].items() if name != "dev" for one in listed]
    assert all(Requirement(one).name in pins for one in project["dependencies"])
    for stated in map(Requirement, [*project["dependencies"], *extras]):
        if stated.name in pins:
            assert [Version(bound.version) for bound in stated.specifier] == [Version(pins[stated.name])], stated.name

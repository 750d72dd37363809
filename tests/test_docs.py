"""The manual's examples run, its links lead somewhere, and its tables name everything that exists."""

import re
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from toolmend import Policy, load_policy
from toolmend.core.policy import ToolPolicy
from toolmend.languages.en.wording.reasons import REASONS
from toolmend.testing import ScriptedModel

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def having(language):
    return pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, language)], ids=lambda p: p.name)


@having("python")
def test_examples_run(page, tmp_path, monkeypatch):
    (tmp_path / "example.py").write_text("\n".join(blocks(page, "python")), "utf-8")
    with ScriptedModel(lambda request: "Done.") as model:
        for provider, path in (("OPENAI", "/v1"), ("ANTHROPIC", "")):
            monkeypatch.setenv(f"{provider}_BASE_URL", model.url + path)
            monkeypatch.setenv(f"{provider}_API_KEY", "none")
        done = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr


@having("toml")
def test_policies_load(page, tmp_path):
    for block in blocks(page, "toml"):
        (tmp_path / "policy.toml").write_text(block, "utf-8")
        assert isinstance(load_policy(tmp_path / "policy.toml"), Policy)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)(?:#([^)]+))?\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_finding_code_is_listed():
    cells = re.findall(r"^\| (`.*?`) \|", (ROOT / "docs/findings.md").read_text("utf-8"), re.MULTILINE)
    listed = re.findall(r"\w+", " ".join(cells))
    assert sorted(listed) == sorted(REASONS)


def test_every_setting_is_documented():
    sections = [field.type for field in msgspec.structs.fields(Policy) if isinstance(field.default, msgspec.Struct)]
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    names = [name for section in (Policy, ToolPolicy, *sections) for name in section.__struct_fields__]
    assert [name for name in names if not re.search(rf"`\[?(\w+\.)?{name}\b", manual)] == []

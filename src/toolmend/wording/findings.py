"""Findings as sentences: corrections for the model and questions for the user."""

from collections.abc import Iterable, Sequence
from typing import Any

from toolmend.core.finding import Finding, Kind
from toolmend.core.limits import MAX_FINDINGS
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import ABSENT, show_path
from toolmend.languages import ENGLISH, Language
from toolmend.languages.en.wording.reasons import form, reading
from toolmend.languages.marks import NOT_RUN
from toolmend.text.quoting import as_json, clip, sentence

_PLAIN_NAME = LazyPattern(r"[\w.:/-]{1,128}")
_OF_FORM = form.REASONS.keys() | reading.REASONS.keys()
_ECHO, _SUGGESTION, _OPTIONS = 60, 300, 30


def explain(finding: Finding, language: Language = ENGLISH) -> str:
    """Why, in one sentence. Models repeat what they read, so it echoes no long value."""
    advice = "" if finding.message else language.wording.reasons.ADVICE.get(finding.code, "")
    noticed = observe(finding, language)
    return noticed + language.wording.findings.SPACE + _say(advice, finding, language) if advice else noticed


def observe(finding: Finding, language: Language) -> str:
    """The same for a person: without the closing advice, which is meant for the model."""
    if finding.message:
        return clip(finding.message, _SUGGESTION * 4)
    return _say(language.wording.reasons.REASONS[finding.code], finding, language)


def is_of_form(finding: Finding) -> bool:
    """Whether it is about how a call was written, and not about what it does."""
    return finding.code in _OF_FORM


def correction(name: str, problems: Sequence[Finding], language: Language, request: str = "") -> str:
    """The result of a call that was not run.

    It ends with the user's `request`, if that is short: a weak model otherwise asks for what it has just been told.
    """
    wording = language.wording.findings
    called = wording.NAMED.format(name=name) if _PLAIN_NAME.fullmatch(name) else ""
    reasons = dict.fromkeys(f"- {explain(problem, language)}" for problem in problems[:MAX_FINDINGS])
    if any(one.kind is Kind.FAULT and not is_of_form(one) and not one.options for one in problems):
        advice = [wording.CORRECT_OR_DECLINE]
    else:
        may_insist = all(one.kind in (Kind.DOUBT, Kind.CONTRADICTION) for one in problems)
        quoted = wording.USER_SAID.format(words=request) if 0 < len(request) <= _SUGGESTION else ""
        advice = [wording.CORRECT, wording.OR_INSIST * may_insist, quoted]
    closing = wording.SPACE.join(filter(None, advice))
    return "\n".join([NOT_RUN + wording.NOT_RUN.format(name=called), *reasons, closing])


def question(problems: Iterable[Finding], language: Language) -> str:
    """About those of `problems` that only the user can settle."""
    return "\n".join(dict.fromkeys(question_about(one, language) for one in problems if one.kind is Kind.QUESTION))


def question_about(finding: Finding, language: Language) -> str:
    template = None if finding.message else language.wording.reasons.QUESTIONS.get(finding.code)
    if finding.kind is Kind.QUESTION:
        return _say(template, finding, language) if template else finding.message
    if template:
        return sentence(_say(template, finding, language))
    return language.wording.findings.GO_AHEAD.format(reason=sentence(observe(finding, language)))


def _say(template: str, finding: Finding, language: Language) -> str:
    shown = [_show(option, _SUGGESTION) or "…" for option in finding.options[:_OPTIONS]]
    more = (
        language.wording.findings.MORE.format(count=len(finding.options) - _OPTIONS)
        if len(finding.options) > _OPTIONS
        else ""
    )
    return template.format(
        place=clip(show_path(finding.path), _ECHO * 2) or language.wording.findings.ARGUMENTS,
        before=_show(finding.before, _ECHO) or language.wording.findings.THE_VALUE,
        after=_show(finding.after, _SUGGESTION) or "…",
        options=language.wording.findings.COMMA.join(shown) + more or language.wording.findings.NONE,
        evidence=clip(finding.evidence, _SUGGESTION * 4),
    )


def _show(value: Any, limit: int) -> str:
    """`value` as JSON, or nothing if that is longer than `limit`."""
    if value is ABSENT or (isinstance(value, (str, list, dict)) and len(value) > limit):
        return ""
    text = as_json(value)
    return text if len(text) <= limit else ""

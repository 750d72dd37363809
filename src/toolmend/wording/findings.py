"""Findings as sentences: corrections for the model and questions for the user."""

from collections.abc import Iterable
from typing import Any

from toolmend.core.conversation import NOT_RUN
from toolmend.core.finding import Finding, Kind
from toolmend.core.language import Language, Phrase
from toolmend.core.limits import MAX_FINDINGS
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import ABSENT, show_path
from toolmend.wording.quoting import as_json, clip
from toolmend.wording.reasons import QUESTIONS, REASONS
from toolmend.wording.reasons.advice import Advised

_NOT_RUN = Phrase("The call{name} was not run.", "调用{name}未执行。")
_NAMED = Phrase(" to {name}", " {name} ")
_CORRECT = Phrase("Correct the call yourself and send it again.", "请自行改正后重新调用。")
_OR_INSIST = Phrase("If it is right as it is, send it again unchanged.", "如果确认无误，请原样再发送一次。")
_ARGUMENTS = Phrase("The arguments object", "参数对象")
_THE_VALUE = Phrase("the value sent", "所发送的值")
_NONE = Phrase("none", "无")
_MORE = Phrase(" and {count} more", " 等（另有 {count} 个）")
_COMMA = Phrase(", ", "、")

_PLAIN_NAME = LazyPattern(r"[\w.:/-]{1,128}")
_ECHO, _SUGGESTION, _OPTIONS = 60, 300, 30


def explain(finding: Finding, language: Language = "en") -> str:
    """Why, in one sentence. Models repeat what they read, so it echoes no long value."""
    reason = REASONS[finding.code]
    return _say(reason.in_full if isinstance(reason, Advised) else reason, finding, language)


def observe(finding: Finding, language: Language) -> str:
    """The same for a person: without the closing advice, which is meant for the model."""
    return _say(REASONS[finding.code], finding, language)


def correction(name: str, problems: Iterable[Finding], language: Language, *, may_insist: bool) -> str:
    called = _NAMED.say(language, name=name) if _PLAIN_NAME.fullmatch(name) else ""
    reasons = list(dict.fromkeys(f"- {explain(problem, language)}" for problem in list(problems)[:MAX_FINDINGS]))
    advice = [_CORRECT.say(language), *([_OR_INSIST.say(language)] if may_insist else [])]
    return "\n".join([NOT_RUN + _NOT_RUN.say(language, name=called), *reasons, " ".join(advice)])


def question(problems: Iterable[Finding], language: Language) -> str:
    asked = (_say(QUESTIONS[one.code], one, language) for one in problems if one.kind is Kind.QUESTION)
    return "\n".join(dict.fromkeys(asked))


def _say(phrase: Phrase, finding: Finding, language: Language) -> str:
    shown = [_show(option, _SUGGESTION) or "…" for option in finding.options[:_OPTIONS]]
    more = _MORE.say(language, count=len(finding.options) - _OPTIONS) if len(finding.options) > _OPTIONS else ""
    return phrase.say(
        language,
        place=clip(show_path(finding.path), _ECHO * 2) or _ARGUMENTS.say(language),
        before=_show(finding.before, _ECHO) or _THE_VALUE.say(language),
        after=_show(finding.after, _SUGGESTION) or "…",
        options=_COMMA.say(language).join(shown) + more or _NONE.say(language),
        evidence=clip(finding.evidence, _SUGGESTION * 4),
    )


def _show(value: Any, limit: int) -> str:
    """`value` as JSON, or nothing if that is longer than `limit`."""
    if value is ABSENT or (isinstance(value, (str, list, dict)) and len(value) > limit):
        return ""
    text = as_json(value)
    return text if len(text) <= limit else ""

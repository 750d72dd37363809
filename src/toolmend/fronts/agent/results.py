"""What the model is told of a call that has ended. The tool has run by then, so nothing here raises."""

import json
from contextlib import suppress
from typing import Any

import msgspec
import pydantic_core

from toolmend.core.policy import Effect
from toolmend.fronts.agent.records import Invocation, RunResult
from toolmend.languages import Language
from toolmend.languages.marks import NOT_RUN

_ERROR_TEXT = 2000


def result_text(call: Invocation, language: Language, limit: int) -> str:
    if call.error is not None:
        return sendable(_failure(call, call.error, language))
    if (text := _as_text(call.value)) is None:
        return language.wording.agent.UNSENDABLE
    if len(text) > limit:
        text = text[:limit] + language.wording.agent.CUT.format(shown=limit, length=len(text))
    # A tool must not be able to pass its words off as ours.
    return sendable(f" {text}" if text.startswith(NOT_RUN) else text)


def sendable(text: str) -> str:
    """The SDKs cannot encode half of a surrogate pair, and one in a history would fail every later request."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def kind_of(error: BaseException) -> str:
    return "TimeoutError" if isinstance(error, TimeoutError) else type(error).__name__


def _failure(call: Invocation, error: BaseException, language: Language) -> str:
    if isinstance(error, TimeoutError):
        text = language.wording.agent.TIMED_OUT
    else:
        detail = ""
        with suppress(Exception):
            detail = f": {str(error)[:_ERROR_TEXT]}" if call.policy.show_errors else ""
        text = language.wording.agent.FAILED.format(error=kind_of(error) + detail)
    return text if call.policy.effect is Effect.READ else text + language.wording.agent.MAY_HAVE_ACTED


def _as_text(value: Any) -> str | None:
    if isinstance(value, str):
        return value
    with suppress(Exception):
        return pydantic_core.to_json(value, fallback=_plain).decode()
    # Binary data, or text with half of a surrogate pair, which only the standard library writes.
    with suppress(Exception):
        return json.dumps(value, default=_base64, ensure_ascii=False, separators=(",", ":"))
    return None


def _base64(value: Any) -> Any:
    return pydantic_core.to_jsonable_python(value, fallback=_plain, bytes_mode="base64")


def _plain(value: Any) -> Any:
    """An exception's text may hold secrets, and a nested run's result holds exceptions."""
    if isinstance(value, BaseException):
        return kind_of(value)
    if isinstance(value, RunResult):
        return value.text
    return msgspec.structs.asdict(value) if isinstance(value, msgspec.Struct) else str(value)

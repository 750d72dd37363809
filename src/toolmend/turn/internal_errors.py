"""When a step of our own raises. The request goes on without that step, unless calls would then pass unchecked."""

import logging
import traceback
from collections.abc import Callable
from typing import TypeVar

from toolmend.core.errors import ToolmendError

Value = TypeVar("Value")
_log = logging.getLogger("toolmend")


class InternalError(ToolmendError, RuntimeError):
    """toolmend itself failed, so no call was passed on. The log says where."""


def report(step: str, error: Exception) -> str:
    """An exception's own text may hold a value or a key, so only its type and its frames are logged."""
    told = f"{step} failed with {type(error).__name__}"
    _log.error("%s, which toolmend did not expect:\n%s", told, "".join(traceback.format_tb(error.__traceback__, -20)))
    return told


def or_else(step: str, attempt: Callable[[], Value], otherwise: Value) -> Value:
    try:
        return attempt()
    except ToolmendError:
        raise
    except Exception as error:
        report(step, error)
        return otherwise

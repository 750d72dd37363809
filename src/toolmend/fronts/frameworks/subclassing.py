"""Frameworks choose what to do by a model's class, so a wrapped model is of a subclass of its own."""

from functools import cache
from typing import Any

from pydantic import BaseModel

from toolmend.fronts.frameworks.guard import Guard

_KEY = "_toolmend"


def guarded(model: BaseModel, guard: Guard, mixin: type, **attributes: Any) -> Any:
    """A copy of `model` in which the methods of `mixin` come first."""
    copy = _as(model, _subclass(type(model), mixin))
    vars(copy).update(attributes | {_KEY: (guard, type(model))})
    return copy


def unguarded(model: Any) -> tuple[Any, Guard]:
    """The model as its own class has it, and its guard."""
    guard, kind = vars(model).get(_KEY, (Guard(), type(model)))
    plain = _as(model, kind)
    vars(plain).pop(_KEY, None)
    return plain, guard


def guard_of(model: Any) -> Guard:
    guard: Guard = vars(model)[_KEY][0]
    return guard


def _as(model: BaseModel, kind: type) -> Any:
    copy = model.model_copy()
    object.__setattr__(copy, "__class__", kind)
    return copy


@cache
def _subclass(kind: type, mixin: type) -> type:
    return type(kind.__name__, (mixin, kind), {"__module__": kind.__module__})

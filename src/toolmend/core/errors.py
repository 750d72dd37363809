"""Errors say whose fault it is. A model's mistake is never one of them: it is a `Finding`."""


class ToolmendError(Exception):
    """The base of everything that toolmend raises."""


class DefinitionError(ToolmendError, ValueError):
    """A developer's mistake: a bad schema, policy or rule, or a clash of names."""


class InputError(ToolmendError, ValueError):
    """A file, message or reply that is not in any form that toolmend reads."""


class MissingExtra(ToolmendError, ImportError):
    """A feature was used without its optional dependencies."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(f"{feature} needs the '{extra}' extra: install toolmend[{extra}]")

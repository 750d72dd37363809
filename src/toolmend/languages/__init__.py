"""Every word that toolmend reads or says. A language is a folder with the same files and names as `en/`.

The folders hold data and no logic. Readers take the words of all languages together, through `words`, `table` and
`patterns`, because people mix languages in one sentence. What toolmend says is in one language, the user's.
"""

import pkgutil
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from importlib import import_module
from typing import Any, Generic, Protocol, TypeVar, cast

Value = TypeVar("Value")
_SAMPLE = 400


class Templates(Protocol):
    """A file of `wording/`. Apart from these tables, each name in it is a `str.format` template."""

    REASONS: Mapping[str, str]
    ADVICE: Mapping[str, str]
    QUESTIONS: Mapping[str, str]
    STANDINGS: Mapping[str, str]
    TROUBLES: Mapping[str, tuple[str, str]]

    def __getattr__(self, name: str) -> str: ...


class Folder(Generic[Value]):
    """Each file is an attribute, and is loaded when it is first used."""

    def __init__(self, package: str) -> None:
        self._package = package

    def __getattr__(self, file: str) -> Value:
        if file.startswith("_"):
            raise AttributeError(file)
        module = self.__dict__[file] = import_module(f"{self._package}.{file}")
        return cast(Value, module)


class Language(Folder[Any]):
    """The words that toolmend reads, as in `language.numbers.ORDINALS`, and the `wording` of what it says."""

    def __init__(self, code: str) -> None:
        super().__init__(f"{__name__}.{code}")
        self.code = code
        self.wording = Folder[Templates](f"{self._package}.wording")

    def __repr__(self) -> str:
        return f"Language({self.code!r})"

    @cached_property
    def word(self) -> re.Pattern[str]:
        """A word in this language's script."""
        return re.compile(self.script.WORD)


LANGUAGES = {folder.name: Language(folder.name) for folder in pkgutil.iter_modules(__path__) if folder.ispkg}
ENGLISH = LANGUAGES["en"]
_OTHERS = [language for language in LANGUAGES.values() if language is not ENGLISH]


def language_of(text: str) -> Language:
    """Chinese sentences often hold English terms and English ones a Chinese name, so the larger share decides.

    Languages that share a script are told apart by their commonest words.
    """
    sample, best = text[:_SAMPLE], ENGLISH
    for other in _OTHERS:
        if found := other.word.findall(sample):
            if other.script.WORD == best.script.WORD:
                said = {word.lower() for word in found}
                best = other if len(said & other.script.COMMONEST) > len(said & best.script.COMMONEST) else best
            elif len(found) >= len(best.word.findall(sample)):
                best = other
    return best


def words(pick: Callable[[Language], Iterable[str]]) -> frozenset[str]:
    """One list from each language, as one set: `words(lambda one: one.grammar.STOP_WORDS)`."""
    return frozenset(word for language in LANGUAGES.values() for word in pick(language))


def table(pick: Callable[[Language], Mapping[str, Value]]) -> dict[str, Value]:
    """One table from each language, as one."""
    return {key: value for language in LANGUAGES.values() for key, value in pick(language).items()}


def patterns(pick: Callable[[Language], str]) -> str:
    """One regular expression from each language, as alternatives. A language that has no such thing gives ""."""
    return "(?:{})".format("|".join(filter(None, map(pick, LANGUAGES.values()))) or "(?!)")

"""Text as runs of tokens. A word that no vocabulary has ends a run, and no expression reaches across it."""

import re
from collections.abc import Iterator
from itertools import takewhile

from toolmend.core.patterns import LazyPattern
from toolmend.text.numbers import number_of
from toolmend.text.time_words import CONTENT
from toolmend.when import digits
from toolmend.when.lexicon import LETTERS, Lexicon, TrieNode
from toolmend.when.rules import Senses, Token

_ATOM = LazyPattern(rf"(?!utc|gmt){LETTERS}+|(?=[\d$€£¥￥#+ug-])(?:{digits.PATTERN})|{LETTERS}+|[^ \t\xa0]", re.ASCII)
_CODE = LazyPattern(r"(?<![a-z0-9])[a-z]-[0-9]{3}")
"""The letter of A-2024 is no word, as that of 3Q-2024 is."""
_LONGEST_FIGURE = 40
_WORD: Senses = {"word": True}
_NUMBER_WORDS = frozenset({"numeral", "multiplier", "ordinal", "dash"})
_LONGEST_NUMBER = 8


def runs(text: str, lexicon: Lexicon) -> Iterator[list[Token]]:
    """The runs that may hold a time. An unknown word at either end is a token of the kind `word`."""
    run: list[Token] = []
    has_content = False
    word: re.Match[str] | None = None
    root, search = lexicon.root, _ATOM.search
    at = 0
    while atom := search(text, at):
        start, at = atom.span()
        senses = None
        if shape := atom.lastgroup:
            if at - start <= _LONGEST_FIGURE and not _ends_a_code(text, atom, run):
                senses = digits.figure(shape, atom[0])
        elif (entry := root.get(atom[0])) is not None and not (text[at : at + 1] == "-" and _CODE.match(text, start)):
            senses, at = _longest(text, entry, at) if entry else (entry.senses, at)
        elif not run:
            word = atom if text[start].isalnum() else None
            continue
        if senses is not None and "idiom" not in senses:
            run.append(Token(senses, start, at))
            has_content = has_content or not CONTENT.isdisjoint(senses)
            continue
        is_word = text[start].isalnum()
        if has_content and not (len(run) == 1 and _is_mere_number(run[0].senses)):
            if is_word:
                _drop_code(text, start, run)
                run.append(Token(_WORD, start, at))
            yield _opened(word, _group(run, text))
        run, has_content, word = [], False, atom if is_word else None
    if has_content:
        yield _opened(word, _group(run, text))


def _is_mere_number(senses: Senses) -> bool:
    return "number" in senses and "year" not in senses


def _opened(word: re.Match[str] | None, run: list[Token]) -> list[Token]:
    """An idiom is longer than its first atom, and reaches up to the run."""
    if word is None or not run:
        return run
    return [Token(_WORD, word.start(), word.end() if word[0].isascii() else run[0].start), *run]


def _longest(text: str, entry: TrieNode, at: int) -> tuple[Senses | None, int]:
    """The longest phrase that begins with the word that ends at `at`."""
    found = entry.senses, at
    while entry and (atom := _ATOM.search(text, at)):
        at = atom.end()
        if (following := entry.get(atom[0])) is not None:
            entry = following
            if entry.senses:
                found = entry.senses, at
        elif atom[0] != "-" or not text[at : at + 1].isalpha() or not text[at].isascii():
            break
    return found


def _is_code_character(character: str) -> bool:
    return character.isascii() and character.isalnum()


def _ends_a_code(text: str, figure: re.Match[str], run: list[Token]) -> bool:
    """Whether digits belong to the unknown letters before them, as in v2.10 and K-2041."""
    start = figure.start()
    if len(run) == 1 and figure.lastgroup == "integer" and text[run[0].start : start] == "-" and len(figure[0]) < 8:
        start, run = start - 1, []
    return not run and start > 0 and _is_code_character(text[start - 1])


def _drop_code(text: str, start: int, run: list[Token]) -> None:
    """Take back the tokens that run straight into unknown letters, as in 12b."""
    while run and run[-1].end == start and _is_code_character(text[start]) and _is_code_character(text[start - 1]):
        start = run.pop().start


def _group(run: list[Token], text: str) -> list[Token]:
    """Join number words into numbers and prepositions into one link. Articles become a sense of the next token."""
    grouped: list[Token] = []
    at, article = 0, None
    while at < len(run):
        token = run[at]
        senses = token.senses
        at += 1
        if "the" in senses or "filler" in senses:
            article = token if "the" in senses else article
            continue
        if "numeral" in senses or "multiplier" in senses:
            senses, at = _numeral(run, at - 1, text)
            # "One" is also the pronoun of "the second one".
            senses |= {"ranked": True} if "ranked" in token.senses else {}
            token = Token(senses, token.start, run[at - 1].end)
        if article:
            token, article = Token(senses | {"definite": True}, article.start, token.end), None
        if "link" in senses and grouped and "link" in grouped[-1].senses:
            last = grouped[-1]
            grouped[-1] = Token(last.senses | senses, token.start if "comma" in last.senses else last.start, token.end)
        else:
            grouped.append(token)
    return grouped


def _numeral(run: list[Token], at: int, text: str) -> tuple[Senses, int]:
    """The longest number that starts at `at`, and the index after it."""
    spelled = _digit_by_digit(run, at)
    if len(spelled) > 1:
        value, is_padded, end = int(spelled), spelled[0] == "0", at + len(spelled)
        # 两三 is "two or three", and 九八 can only be a year.
        if len(spelled) == 2 and not is_padded:
            return {"short_year": value, "padded": value, "several": True}, end
        return digits.number(value, len(spelled), is_padded), end
    words = list(takewhile(lambda token: not _NUMBER_WORDS.isdisjoint(token.senses), run[at : at + _LONGEST_NUMBER]))
    first = run[at].senses
    value = first["numeral"] if "numeral" in first else first["multiplier"]
    while len(words) > 1:
        # Only words make up a number here: "twenty 5" is two.
        written = text[words[0].start : words[-1].end]
        if not any(map(str.isdigit, written)) and (number := number_of(written)) and not number.unit:
            if number.is_ordinal:
                return digits.ordinal(int(number.value)), at + len(words)
            value = int(number.value)
            break
        words.pop()
    return digits.number(value) | {"spelled": value}, at + len(words)


def _digit_by_digit(run: list[Token], at: int) -> str:
    """A number that is spelled digit by digit, as in 二〇二五 and "oh five"."""
    spelled = ""
    for index in range(at, min(at + 8, len(run))):
        value = run[index].senses.get("numeral", 10)
        if value > 9 or (spelled not in ("", "0") and run[index].start != run[index - 1].end):
            break
        spelled += str(value)
    follows = run[at + len(spelled)].senses if at + len(spelled) < len(run) else _WORD
    return "" if "multiplier" in follows else spelled

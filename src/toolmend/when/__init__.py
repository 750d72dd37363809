"""Time expressions. Languages differ only in their words, and share one grammar.

lexicon, digits, lexer                 text to tokens, by the words in `languages/*/times*`
grammar/, rules                        tokens to a `Time`
times, periods, intervals, clocks      what a `Time` means on a `calendar`
partial, lookalikes                    whether it is whole, and a time at all
frames                                 what it takes from the other times in the text
phrases, mentions                      what was found, before and after the present is known
"""

from toolmend.when.mentions import Mention, Reading, find_times

__all__ = ["Mention", "Reading", "find_times"]

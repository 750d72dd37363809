"""Time expressions in English and Chinese. The languages differ only in their words, and share one grammar.

vocabulary/, lexicon, figures, lexer   text to tokens
grammar/, rewriting                    tokens to a `Time`
times, periods, intervals, clocks      what a `Time` means on a `calendar`
neighbours, vouching                   whether it is whole, and a time at all
context                                what it takes from the other times in the text
phrases, mentions                      what was found, before and after the present is known
"""

from toolmend.when.mentions import Mention, Reading, find_times

__all__ = ["Mention", "Reading", "find_times"]

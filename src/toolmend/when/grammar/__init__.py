"""How tokens combine, in every language. Stages run in this order, from the tightest bonds to the loosest."""

from toolmend.when.grammar import dates, hours, moments, numbers, offsets, parts, ranges, selectors, shifts
from toolmend.when.rules import Grammar

GRAMMAR = Grammar(
    rule for stage in (numbers, hours, selectors, dates, shifts, parts, offsets, moments, ranges) for rule in stage.rule
)

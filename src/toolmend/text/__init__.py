"""Text in any language: words, clauses, numbers, units, negation and identifiers, each read in one place."""

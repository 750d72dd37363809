"""The language in which an operator writes rules, conditions for a confirmation, and previews.

Expressions come from the operator and are parsed once. Arguments and results are only ever data, and all work on them
counts against a limit. What cannot be evaluated never counts as true.
"""

"""Repairs of form: names, keys and values, held against the advertised tools and their schemas.

    names                  which tool
    envelope               one object of named arguments
    align                  the walk over them
    keys, lists, scalars   what it mends
    spelling               when two spellings are one word
    symbols                and when they are not
    faults                 what is still wrong

A repair has one reading and leaves a finding. The input is never changed, and what cannot be mended stays as sent.
"""

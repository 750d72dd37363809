"""Tools and their JSON Schemas.

    definitions, functions        tools from what a developer has
    normalise, references, walk   their schemas, restated in one dialect
    compiled, node                a schema's validators, and its places
    naming, hiding, toolset       the tools as they are advertised

A schema that was given is never changed, and compiling one opens no file or URL. Only a validator says what is valid.
"""

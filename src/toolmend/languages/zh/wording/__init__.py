"""All that toolmend says in this language, as `str.format` templates."""

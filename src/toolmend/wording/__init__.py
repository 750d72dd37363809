"""Everything that toolmend says to a model or a user, in English and Chinese."""

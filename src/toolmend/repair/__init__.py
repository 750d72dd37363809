"""Repairs of form: names, keys and values, held against the advertised tools and their schemas."""

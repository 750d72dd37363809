"""Tools and their JSON Schemas: read, normalised, compiled and named."""

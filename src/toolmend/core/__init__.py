"""The values that every other package passes around. Nothing here reads a clock, a file or the environment."""

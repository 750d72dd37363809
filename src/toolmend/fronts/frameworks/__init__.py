"""One module for each framework: how `wrap` gets into its models."""

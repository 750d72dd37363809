"""One module for each provider's SDK: how `wrap` gets into its client and, for some, how an Agent calls it."""

"""English. It is the template: every other language has the same files, with the same names in them."""

"""Changed code as the rules read it: a syntax tree, with its names resolved."""

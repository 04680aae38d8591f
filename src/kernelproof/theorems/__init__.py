"""Textbook theorems, each a function from its inputs to a derivation. All of this is trusted."""

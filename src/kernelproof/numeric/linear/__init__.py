"""Statements about whole matrices, in doubles. It shares only the tree with their proofs."""

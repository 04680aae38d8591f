"""Find a derivation or a counterexample for a kernel of vectors. Nothing here is trusted."""

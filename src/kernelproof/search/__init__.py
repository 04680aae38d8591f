"""Ways of finding a derivation, a counterexample or a repair. None of this is trusted."""

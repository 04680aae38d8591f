"""The search for proofs and counterexamples about matrices of any size."""

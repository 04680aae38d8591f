"""The search for a proof that a kernel is positive semidefinite, or that it is not."""

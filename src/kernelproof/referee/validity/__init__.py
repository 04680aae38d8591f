"""Whether a kernel is positive semidefinite.

Trusted: `closure`, `calculus` and `radial` hold the theorems, and `certificate` checks a
counterexample. The searches only propose.
"""

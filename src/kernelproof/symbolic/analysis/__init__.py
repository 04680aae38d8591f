"""A value as a function of one variable: its zeros, poles, expansions and limits."""

"""The plain syntax, as in `Integral(exp(-x), (x, 0, oo)) == 1`."""

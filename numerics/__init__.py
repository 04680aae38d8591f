"""High-precision checks of each source, by routes that the proofs do not take."""

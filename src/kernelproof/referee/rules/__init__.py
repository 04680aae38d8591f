"""Textbook theorems that reduce a higher claim to statements. With the prover, the trusted base."""

"""Statements about matrices of symbolic size, reduced to statements about scalars."""

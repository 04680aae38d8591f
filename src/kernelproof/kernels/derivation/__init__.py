"""The theory of a kernel that a user types. Formulas are proposed here and proved by the referee."""

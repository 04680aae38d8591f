"""The theory of any kernel. Formulas are proposed here, and proved by the referee."""

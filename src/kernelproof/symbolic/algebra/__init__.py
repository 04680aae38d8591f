"""Values, their normal form and their enclosures. None of it needs a region."""

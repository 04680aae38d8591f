"""The model behind both impulse-response estimators, and the search through its variants."""

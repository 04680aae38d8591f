"""Referee a whole manuscript: its document, its formulas, their context, and the verdicts."""

"""Claims, papers, rules, verdicts, repairs and time limits."""

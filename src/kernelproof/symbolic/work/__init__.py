"""What all the prover's work shares: its budget, its ledger, and how it can end."""

"""Put each step to the prover, and decide which failures are worth a query."""

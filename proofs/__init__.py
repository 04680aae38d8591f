"""Each source's claims as printed, one package a source."""

"""Using words: naming, finding and word order."""

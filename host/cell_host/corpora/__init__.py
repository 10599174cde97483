"""Reading speech corpora, and finding the times of their phonemes."""

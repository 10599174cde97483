"""Showing a memory to people: the HTML report, and the lexicon's exports."""

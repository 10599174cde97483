"""The paper's three measures, from word times or from a listener's marks."""

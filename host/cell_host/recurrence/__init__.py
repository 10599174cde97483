"""Appendix A of the paper: how often the words of a transcript recur within the STM."""

"""Sight: from pictures to the object's mask, its histograms, and distances between view-sets."""

"""The live loop, its modes and gestures. It is the only owner of the body."""

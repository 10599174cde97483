"""The robot's parts: one small interface each, with real and simulated drivers."""

"""The arm and the turntable, and the boards that drive them."""

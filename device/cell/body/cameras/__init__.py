"""The Pi's camera and webcams."""

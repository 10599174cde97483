"""The web page that shows what the robot sees, hears and knows. It is a client of `cell.robot`."""

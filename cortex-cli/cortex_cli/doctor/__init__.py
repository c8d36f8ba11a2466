"""`cortex doctor`: what is wrong with this installation, and the cure."""

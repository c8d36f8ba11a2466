"""Measuring memory from words to what an agent is given, through a running Cortex."""

"""The commands that use a Cortex: the one at CORTEX_URL, or else one started for the occasion."""

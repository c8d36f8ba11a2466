"""The chat models' providers, behind one gateway."""

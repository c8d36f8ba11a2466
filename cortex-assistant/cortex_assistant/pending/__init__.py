"""What a message says about the action that waits for a decision."""

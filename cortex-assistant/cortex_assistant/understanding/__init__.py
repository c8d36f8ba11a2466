"""What a message asks for, as a model reads it by narrow questions."""

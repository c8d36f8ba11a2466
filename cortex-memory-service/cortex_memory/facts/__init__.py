"""Facts: what a model finds in messages, and what people write themselves."""

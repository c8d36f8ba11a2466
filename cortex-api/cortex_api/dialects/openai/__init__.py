"""OpenAI's chat completions, with a canvas as the model."""

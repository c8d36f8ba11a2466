"""What a trial does besides running its graph."""

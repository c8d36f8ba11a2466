"""Reading, drafting and sending mail."""

"""Gmail, Calendar and Drive, over their REST interfaces."""

"""Routes for providers, the models of each role, prices, usage and budgets."""

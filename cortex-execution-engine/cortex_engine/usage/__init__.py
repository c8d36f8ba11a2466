"""What models have cost, and the budgets that limit it."""

"""What the packages' tests share: real Postgres, a scripted model and a running Cortex."""

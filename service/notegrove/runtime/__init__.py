"""What every flow works with: `Engine` and `Tenant`, with logs, metrics and health checks."""

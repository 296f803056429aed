"""Other memories to measure. Each `run_*` module runs in that peer's own virtual environment."""

"""The surfaces that reach the engine over HTTP."""

"""From settings to running parts: the database, the models and the engine."""

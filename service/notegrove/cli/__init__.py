"""The `notegrove` commands: their flags, and what they print."""

"""Sets notegrove up in other programs' configuration, with a folder for each agent host."""

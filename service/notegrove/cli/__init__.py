"""The command line. Commands only pass on their options; the modules beside them do the work."""

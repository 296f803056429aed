"""Models: a protocol for each kind, and its local and hosted adapters."""

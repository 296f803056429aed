"""Background jobs that describe, link and refine notes, and make events and rules from them."""

"""One call to the LLM for a window of notes: their attributes, links and facts, and the older notes that evolve."""

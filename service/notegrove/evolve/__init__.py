"""Behind the write: notes describe, link and refine each other. Each step has a keyless and an LLM form."""

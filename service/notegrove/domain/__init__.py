"""The rules of memory, with no I/O: ranking, decay, timelines of facts, the schema and what is indexed."""

"""The read path: search, context, answers, graph queries and listings."""

"""The model of what queries are after, which is fitted from examples for each embedder."""

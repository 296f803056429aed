"""Calls the models: embedders, rerankers and LLMs, local or hosted."""

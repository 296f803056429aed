"""Analyses English and Chinese text: terms, dates, keywords and paraphrases."""

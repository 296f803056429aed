"""Reads OpenClaw's transcripts and messages, and Cortex Memory's data folder."""

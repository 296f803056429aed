"""Memory for Claude Code and Codex, through their hooks.

A hook starts with every prompt, so what it imports keeps to the standard library.
"""

"""Readers of chats that other programs have saved. Each turns JSON records into turns."""

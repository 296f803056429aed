"""Reaches a running service over HTTP."""

from notegrove.client.blocking import Client

__all__ = ["Client"]

"""Reaches a running service over HTTP. httpx and pydantic are loaded when the first client is made."""

from notegrove.client.asynchronous import AsyncClient
from notegrove.client.blocking import Client

__all__ = ["AsyncClient", "Client"]

"""The Python clients, which reach a running service over HTTP."""

from notegrove.client.asynchronous import AsyncClient
from notegrove.client.blocking import Client

__all__ = ["AsyncClient", "Client"]

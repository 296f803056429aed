"""Telling this machine's addresses from others."""

from ipaddress import ip_address
from urllib.parse import urlsplit


def is_loopback(host: str | None) -> bool:
    try:
        return host is not None and (host.lower() == "localhost" or ip_address(host).is_loopback)
    except ValueError:
        return False


def may_use_proxy(url: str) -> bool:
    """A proxy cannot reach this machine's loopback, whatever the environment says."""
    return not is_loopback(urlsplit(url).hostname)

"""What a caller may do."""

from dataclasses import dataclass

from notegrove.contract.errors import Forbidden


@dataclass(frozen=True)
class Grant:
    actor: str
    """Who the audit log and the service's log say is calling."""
    namespaces: tuple[str, ...] = ()
    prefixes: tuple[str, ...] = ()
    may_write: bool = False
    is_admin: bool = False

    @property
    def covers_all(self) -> bool:
        return "" in self.prefixes

    def check_read(self, namespace: str) -> None:
        if namespace not in self.namespaces and not namespace.startswith(self.prefixes):
            raise Forbidden(f"this key does not cover the namespace {namespace!r}")

    def check_write(self, namespace: str) -> None:
        self.check_read(namespace)
        if not self.may_write:
            raise Forbidden("this key may only read")

    def check_admin(self) -> None:
        if not self.is_admin:
            raise Forbidden("this needs the service's own key, NOTEGROVE_API_KEY")


ADMIN = Grant("admin", prefixes=("",), may_write=True, is_admin=True)
NOBODY = Grant("nobody")
"""A caller of the routes that need no key."""
LOCAL = Grant("local", prefixes=("",), may_write=True, is_admin=True)
"""A program on this machine, while the service has no key."""

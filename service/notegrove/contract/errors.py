"""Every failure that the service reports, each with its wire code and HTTP status."""


class NotegroveError(Exception):
    code = "error"
    status = 500


class InvalidRequest(NotegroveError):
    code = "invalid_request"
    status = 422


class Unauthorized(NotegroveError):
    code = "unauthorized"
    status = 401


class Forbidden(NotegroveError):
    code = "forbidden"
    status = 403


class TooLarge(NotegroveError):
    code = "too_large"
    status = 413


class TooSlow(NotegroveError):
    code = "too_slow"
    status = 408


class TooManyRequests(NotegroveError):
    """Nothing was done, so the request is safe to send again."""

    code = "too_many_requests"
    status = 429


class NotFound(NotegroveError):
    code = "not_found"
    status = 404


class Conflict(NotegroveError):
    code = "conflict"
    status = 409


class Unavailable(NotegroveError):
    """The database, or the service itself, cannot be reached just now."""

    code = "unavailable"
    status = 503


class StorageFull(Unavailable):
    """The disk is nearly full. Reading and erasing still work."""

    code = "storage_full"
    status = 507


class ModelUnavailable(NotegroveError):
    """A model is down, slow or rate-limited; the same call may work later."""

    code = "model_unavailable"
    status = 503

    def __init__(self, message: str, retry_after_seconds: float | None = None, reason: str = "") -> None:
        """The provider's `reason` may quote a note, so only `brief` is logged or stored."""
        super().__init__(f"{message}. It said: {reason}" if reason else message)
        self.brief = message
        self.retry_after_seconds = retry_after_seconds


class ModelRefused(NotegroveError):
    """A model rejected this input; the same call would fail again."""

    code = "model_refused"
    status = 502


class NotConfigured(NotegroveError):
    """The request needs a model that the settings do not name."""

    code = "not_configured"
    status = 409


class StartupError(NotegroveError):
    """The service cannot start. The message says what to change."""

    code = "startup"

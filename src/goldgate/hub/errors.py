"""Requests that the hub turns down. On the command line each is ordinary bad input."""

from collections.abc import Mapping

from goldgate.errors import InputError


class RefusedError(InputError):
    status = 400
    headers: Mapping[str, str] = {}


class UnauthenticatedError(RefusedError):
    status = 401
    headers: Mapping[str, str] = {"www-authenticate": "Bearer"}


class ForbiddenError(RefusedError):
    status = 403


class NotFoundError(RefusedError):
    status = 404


class UnknownAddressError(NotFoundError):
    def __init__(self) -> None:
        super().__init__("Not Found")


class WrongMethodError(RefusedError):
    status = 405

    def __init__(self, allowed: str) -> None:
        super().__init__("Method Not Allowed")
        self.headers = {"allow": allowed}


class ConflictError(RefusedError):
    status = 409


class TooLargeError(RefusedError):
    status = 413

    def __init__(self) -> None:
        super().__init__(
            "The body is over the hub's size limit (GOLDGATE_MAX_BODY_MIB). Send smaller batches."
        )


class TooFastError(RefusedError):
    status = 429

    def __init__(self, wait_seconds: int) -> None:
        super().__init__(f"Too many requests. Try again in {wait_seconds} s.")
        self.headers = {"retry-after": str(wait_seconds)}

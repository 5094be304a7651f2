"""Requests that the hub turns down. On the command line each is ordinary bad input."""

from goldgate.errors import InputError


class RefusedError(InputError):
    status = 400


class UnauthenticatedError(RefusedError):
    status = 401


class ForbiddenError(RefusedError):
    status = 403


class NotFoundError(RefusedError):
    status = 404


class ConflictError(RefusedError):
    status = 409


class TooFastError(RefusedError):
    status = 429

    def __init__(self, wait_seconds: int) -> None:
        super().__init__(f"Too many requests. Try again in {wait_seconds} s.")
        self.wait_seconds = wait_seconds

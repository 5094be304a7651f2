"""What model and app targets share: an HTTP client, and one rule for giving up on a run."""

from yarl import URL

from goldgate.records.responses import Request, Response
from goldgate.targets.base import Target, TargetError
from goldgate.targets.http import HttpClient


class ServedTarget(Target):
    """A target behind an HTTP server. A subclass sets two attributes and implements `ask`."""

    address: URL
    case_variables: set[str]
    """The names that its templates take from each case."""
    _client: HttpClient | None = None
    _has_answered = False

    async def open(self, concurrency: int, timeout_s: float) -> None:
        self._client = self._client or HttpClient(self.address)

    async def close(self) -> None:
        client, self._client = self._client, None
        if client is not None:
            await client.close()

    async def ask(self, client: HttpClient, request: Request) -> Response:
        raise NotImplementedError

    async def answer(self, request: Request) -> Response:
        assert self._client is not None, "a target is opened before it is asked"
        try:
            response = await self.ask(self._client, request)
        except TargetError as failure:
            # One answer proves that the set-up works, so a later fault costs only its own case.
            if self._has_answered and failure.error.category == "schema":
                failure.stops_run = False
            raise
        self._has_answered = True
        return response

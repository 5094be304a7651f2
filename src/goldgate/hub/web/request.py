"""A request whose body is read only when it is wanted, and only up to the hub's limit."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass
from urllib.parse import parse_qsl

from starlette.datastructures import ImmutableMultiDict, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect, Request
from starlette.types import Receive, Scope

from goldgate.hub.access.visitor import Visitor
from goldgate.hub.errors import RefusedError, TooLargeError

_MOST_FIELDS = 1_000


@dataclass(frozen=True)
class Upload:
    """A file in a form."""

    filename: str
    content: bytes


FormFields = ImmutableMultiDict[str, str | Upload]


class HubRequest(Request):
    def __init__(self, scope: Scope, receive: Receive, max_body_bytes: int) -> None:
        super().__init__(scope, receive)
        self.visitor = Visitor()
        """Anonymous until the guard has identified the caller."""
        self._max_body_bytes = max_body_bytes
        self._fields: FormFields | None = None

    async def stream(self) -> AsyncGenerator[bytes, None]:
        declared, size = self.headers.get("content-length", ""), 0
        if declared.isdecimal() and int(declared) > self._max_body_bytes:
            raise TooLargeError
        try:
            async for chunk in super().stream():
                size += len(chunk)
                if size > self._max_body_bytes:
                    raise TooLargeError
                yield chunk
        except ClientDisconnect:
            raise RefusedError("The connection closed before the body had arrived.") from None

    async def form_fields(self) -> FormFields:
        """Empty if the body is no form."""
        if self._fields is None:
            media_type = self.headers.get("content-type", "").partition(";")[0].strip().lower()
            if media_type == "multipart/form-data":
                self._fields = await self._multipart_fields()
            elif media_type == "application/x-www-form-urlencoded":
                self._fields = _encoded_fields(await self.body())
            else:
                self._fields = FormFields()
        return self._fields

    async def _multipart_fields(self) -> FormFields:
        await self.body()  # Kept, since a route may want it as well.
        parser = MultiPartParser(
            self.headers, self.stream(), max_fields=_MOST_FIELDS, max_part_size=self._max_body_bytes
        )
        # The body is in memory already, so a file of it on disk would save nothing.
        parser.spool_max_size = self._max_body_bytes
        try:
            parts = (await parser.parse()).multi_items()
        except MultiPartException as error:
            raise RefusedError(f"The form cannot be read. {error.message}") from error
        # A browser sends a file with no name where none was chosen.
        chosen = [(name, value) for name, value in parts if isinstance(value, str) or value.filename]
        return FormFields([(name, await _held(value)) for name, value in chosen])


def _encoded_fields(body: bytes) -> FormFields:
    text = body.decode(errors="replace")
    try:
        return FormFields(parse_qsl(text, keep_blank_values=True, max_num_fields=_MOST_FIELDS))
    except ValueError as error:
        raise RefusedError(f"The form cannot be read. It has over {_MOST_FIELDS:,} fields.") from error


async def _held(value: str | UploadFile) -> str | Upload:
    if isinstance(value, str):
        return value
    with value.file:
        return Upload(value.filename or "", await value.read())

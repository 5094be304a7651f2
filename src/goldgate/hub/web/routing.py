"""Declares routes. Reading a request, refusing a bad one and the OpenAPI document all follow from these.

    api = RouteGroup("/api/v1/projects/{project}", tag="Runs")

    @api.get("/runs")
    def list_runs(database: Database, project: ProjectName, query: Paging) -> list[RunView]: ...

A handler stays a plain function, which pages and the local import call too. It runs in a thread, and is
given what its parameters name:

    hub, database            the running hub, or only its database
    visitor, request         who is asking, and the request itself
    query, form              the query string or the posted form, as the Struct that it is annotated with
    body                     the JSON body; with a default, the body may be empty
    any other                that part of the path

It returns a Response, a str for plain text, None for 204, or anything else for JSON.
"""

import inspect
import re
from collections.abc import Callable, Iterator
from typing import Any, Literal, TypedDict, TypeVar, Unpack, get_type_hints

from msgspec import Struct

from goldgate.records.hub import Role

Handler = TypeVar("Handler", bound=Callable[..., Any])
Need = Role | Literal["anyone"]

_NOT_IN_THE_PATH = {"hub", "database", "visitor", "request", "query", "form", "body"}


class Route(Struct, frozen=True, kw_only=True):
    method: str
    path: str
    tag: str | None
    handler: Callable[..., Any]
    takes: dict[str, Any]
    """The type of each of the handler's parameters."""
    reply: Any
    body_is_optional: bool
    status: int
    needs: Need
    """In the project that the path names. Unless stated, `read` to GET and `push` for anything else."""
    guarded: bool = True
    """If not, the caller is neither looked up nor held to a rate."""
    screen: Callable[[bytes], None] | None = None
    """Sees the body before it is decoded, to refuse a likely mistake in better words."""

    @property
    def path_types(self) -> dict[str, Any]:
        return {name: shape for name, shape in self.takes.items() if name not in _NOT_IN_THE_PATH}


class RouteOptions(TypedDict, total=False):
    """Fields of Route."""

    status: int
    needs: Need
    guarded: bool
    screen: Callable[[bytes], None]


class RouteGroup:
    """Those of one subject. With a `tag`, they are in the OpenAPI document."""

    def __init__(self, prefix: str = "", *, tag: str | None = None) -> None:
        self._prefix, self._tag = prefix, tag
        self._routes: list[Route] = []

    def __iter__(self) -> Iterator[Route]:
        return iter(self._routes)

    def get(self, path: str = "", **options: Unpack[RouteOptions]) -> Callable[[Handler], Handler]:
        """Answers HEAD too."""
        return self._adding("GET", path, options)

    def post(self, path: str = "", **options: Unpack[RouteOptions]) -> Callable[[Handler], Handler]:
        return self._adding("POST", path, options)

    def put(self, path: str = "", **options: Unpack[RouteOptions]) -> Callable[[Handler], Handler]:
        return self._adding("PUT", path, options)

    def patch(self, path: str = "", **options: Unpack[RouteOptions]) -> Callable[[Handler], Handler]:
        return self._adding("PATCH", path, options)

    def delete(self, path: str = "", **options: Unpack[RouteOptions]) -> Callable[[Handler], Handler]:
        return self._adding("DELETE", path, options)

    def _adding(self, method: str, path: str, options: RouteOptions) -> Callable[[Handler], Handler]:
        def add(handler: Handler) -> Handler:
            takes = get_type_hints(handler, include_extras=True)
            reply = takes.pop("return")
            body = inspect.signature(handler).parameters.get("body")
            usual: RouteOptions = {
                "status": 204 if reply is type(None) else 200,
                "needs": "read" if method == "GET" else "push",
            }
            route = Route(
                method=method,
                path=self._prefix + path,
                tag=self._tag,
                handler=handler,
                takes=takes,
                reply=reply,
                body_is_optional=body is not None and body.default is not body.empty,
                **(usual | options),
            )
            if unmatched := route.path_types.keys() ^ set(re.findall(r"{(\w+)}", route.path)):
                raise TypeError(f"{handler.__name__} and its path {route.path} differ in {sorted(unmatched)}")
            self._routes.append(route)
            return handler

        return add

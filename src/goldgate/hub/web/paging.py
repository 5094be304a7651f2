"""One page of a long list."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Generic, TypeVar
from urllib.parse import urlencode

from msgspec import Meta, Struct

from goldgate.hub.web.parameters import Paging

T = TypeVar("T")

PAGE_SIZE = 50


class PageQuery(Struct, frozen=True, kw_only=True):
    page: Annotated[int, Meta(ge=1, le=10_000_000)] = 1

    @property
    def offset(self) -> int:
        return offset_of(self.page)

    @property
    def rows(self) -> Paging:
        """What to read: one more than a page, which tells that another page follows."""
        return Paging(limit=PAGE_SIZE + 1, offset=self.offset)


@dataclass(frozen=True)
class Paged(Generic[T]):
    items: list[T]
    number: int
    previous_url: str | None
    next_url: str | None


def paged(items: Iterable[T], number: int, **query: str | Sequence[str] | None) -> Paged[T]:
    """`items` start at the page's offset."""
    taken = list(islice(items, PAGE_SIZE + 1))

    def url(other: int) -> str:
        given = {name: value for name, value in query.items() if value}
        return "?" + urlencode(given | {"page": str(other)}, doseq=True)

    return Paged(
        items=taken[:PAGE_SIZE],
        number=number,
        previous_url=url(number - 1) if number > 1 else None,
        next_url=url(number + 1) if len(taken) > PAGE_SIZE else None,
    )


def offset_of(number: int) -> int:
    return (number - 1) * PAGE_SIZE

"""Parts of paths and queries that routes share."""

from typing import Annotated, TypeVar

from msgspec import Meta, Struct
from sqlalchemy import GenerativeSelect

from goldgate.records.hub import MAX_NAME

Query = TypeVar("Query", bound=GenerativeSelect)

API = "/api/v1"
PROJECT_API = API + "/projects/{project}"

ProjectName = Annotated[str, Meta(description="The project's name.", max_length=MAX_NAME)]
RunId = Annotated[str, Meta(description="The run's id.")]
Suite = Annotated[str, Meta(description="Only this suite.")]
Revision = Annotated[str, Meta(description="A revision, as runs recorded it.", max_length=MAX_NAME)]
Limit = Annotated[int, Meta(description="The most items to return.", ge=1, le=1_000)]
Offset = Annotated[int, Meta(description="How many items to skip.", ge=0, le=2_000_000_000)]


class Paging(Struct, frozen=True, kw_only=True):
    limit: Limit = 100
    offset: Offset = 0

    def of(self, query: Query) -> Query:
        return query.limit(self.limit).offset(self.offset)


class LongPaging(Paging, frozen=True, kw_only=True):
    limit: Limit = 1_000

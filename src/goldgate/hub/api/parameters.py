"""What handlers receive: the hub as `hub`, the visitor as `visitor`, and parameters that routes share."""

from typing import Annotated

from litestar.di import NamedDependency
from litestar.params import PathParameter, QueryParameter

from goldgate.hub.access.visitor import Visitor
from goldgate.hub.settings import Hub
from goldgate.records.hub import MAX_NAME

TheHub = NamedDependency[Hub]
TheVisitor = NamedDependency[Visitor]

ProjectName = Annotated[str, PathParameter(description="The project's name.", max_length=MAX_NAME)]
RunId = Annotated[str, PathParameter(description="The run's id.")]
Suite = Annotated[str | None, QueryParameter(description="Only this suite.")]
Revision = Annotated[
    str | None, QueryParameter(description="A revision, as runs recorded it.", max_length=MAX_NAME)
]
Limit = Annotated[int, QueryParameter(description="The most items to return.", ge=1, le=1_000)]
Offset = Annotated[int, QueryParameter(description="How many items to skip.", ge=0, le=2_000_000_000)]

"""The evidence page. Anyone may open it, and sees the projects that are public or that they may read."""

from goldgate.hub.access.visitor import Visitor
from goldgate.hub.api.parameters import API, ProjectName
from goldgate.hub.evidence.build import evidence_for
from goldgate.hub.pages.responses import Page, page
from goldgate.hub.pages.templating import project_url
from goldgate.hub.settings import Hub
from goldgate.hub.web.routing import Routes

routes = Routes()


@routes.get("/", needs="anyone")
def show_evidence(hub: Hub, visitor: Visitor) -> Page:
    return _evidence_page(hub, visitor, None, "/evidence")


@routes.get("/projects/{project}/evidence", needs="anyone")
def show_project_evidence(hub: Hub, visitor: Visitor, project: ProjectName) -> Page:
    return _evidence_page(hub, visitor, project, project_url(project, "evidence"))


def _evidence_page(hub: Hub, visitor: Visitor, project: str | None, api_path: str) -> Page:
    evidence, left_out = evidence_for(hub, visitor, project), hub.left_out.seen_by(visitor)
    return page("evidence.html", visitor, evidence=evidence, left_out=left_out, json_url=API + api_path)

"""The evidence page. Anyone may open it, and sees the projects that are public or that they may read."""

from goldgate.hub.access.visitor import Visitor
from goldgate.hub.api.parameters import ProjectName
from goldgate.hub.evidence.build import evidence_for
from goldgate.hub.pages.responses import Page, page
from goldgate.hub.pages.templating import project_url
from goldgate.hub.settings import Hub
from goldgate.hub.web.routing import Routes

routes = Routes()


@routes.get("/", needs="anyone")
def show_evidence(hub: Hub, visitor: Visitor) -> Page:
    evidence = evidence_for(hub.database, visitor)
    return page("evidence.html", visitor, evidence=evidence, json_url="/api/v1/evidence")


@routes.get("/projects/{project}/evidence", needs="anyone")
def show_project_evidence(hub: Hub, visitor: Visitor, project: ProjectName) -> Page:
    evidence = evidence_for(hub.database, visitor, project)
    json_url = "/api/v1" + project_url(project, "evidence")
    return page("evidence.html", visitor, evidence=evidence, json_url=json_url)

"""The evidence page. Anyone may open it, and sees the projects that are public or that they may read."""

from litestar import Router, get

from goldgate.hub.api.parameters import ProjectName, TheHub, TheVisitor
from goldgate.hub.evidence.build import evidence_for
from goldgate.hub.pages.responses import Page, page
from goldgate.hub.pages.templating import project_url


@get("/", needs="anyone", sync_to_thread=True)
def show_evidence(hub: TheHub, visitor: TheVisitor) -> Page:
    evidence = evidence_for(hub.database, visitor)
    return page("evidence.html", visitor, evidence=evidence, json_url="/api/v1/evidence")


@get("/projects/{project:str}/evidence", needs="anyone", sync_to_thread=True)
def show_project_evidence(hub: TheHub, visitor: TheVisitor, project: ProjectName) -> Page:
    evidence = evidence_for(hub.database, visitor, project)
    json_url = "/api/v1" + project_url(project, "evidence")
    return page("evidence.html", visitor, evidence=evidence, json_url=json_url)


router = Router("/", route_handlers=[show_evidence, show_project_evidence])

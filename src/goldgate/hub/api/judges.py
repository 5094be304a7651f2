"""Labels and calibrations."""

from goldgate.client.judges import CalibrationFiles, CalibrationView, LabelBatch, LabelReceipt
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.alerts import review_alerts
from goldgate.hub.api.parameters import PROJECT_API, LongPaging, ProjectName
from goldgate.hub.judges import calibrating, labels
from goldgate.hub.settings import Hub
from goldgate.hub.web.routing import Routes
from goldgate.records.labels import Label

routes = Routes(PROJECT_API, tag="Judges")


@routes.get("/labels")
def list_labels(hub: Hub, project: ProjectName, query: LongPaging) -> list[Label]:
    """List the last label that each person or model gave each answer, oldest first."""
    return labels.list_labels(hub.database, project, query.limit, query.offset)


@routes.post("/labels")
def add_labels(hub: Hub, visitor: Visitor, project: ProjectName, body: LabelBatch) -> LabelReceipt:
    """Store labels, and measure the judges against those that people gave. Repeating this is harmless."""
    stored = calibrating.add_labels(hub.database, project, body.labels, visitor.name)
    review_alerts(hub, project)
    return LabelReceipt(stored)


@routes.get("/calibrations")
def list_calibrations(hub: Hub, project: ProjectName) -> list[CalibrationView]:
    """List the calibration in force for each judge model and rubric."""
    return list(calibrating.list_calibrations(hub.database, project).values())


@routes.post("/calibrations")
def put_calibrations(hub: Hub, project: ProjectName, body: CalibrationFiles) -> list[CalibrationView]:
    """Store calibration files, each replacing the earlier file for its judge. Answers with those in force."""
    calibrating.put_calibration_files(hub.database, project, body)
    review_alerts(hub, project)
    return list(calibrating.list_calibrations(hub.database, project).values())

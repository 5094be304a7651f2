"""Labels and calibrations."""

from litestar import Router, get, post
from litestar.params import JSONBody

from goldgate.hub.alerts import review_alerts
from goldgate.hub.api.parameters import Limit, Offset, ProjectName, TheHub, TheVisitor
from goldgate.hub.judges import calibrating, labels
from goldgate.records.labels import Label
from goldgate.remote.judges import CalibrationFiles, CalibrationView, LabelBatch, LabelReceipt


@get("/labels", sync_to_thread=True)
def list_labels(hub: TheHub, project: ProjectName, limit: Limit = 1_000, offset: Offset = 0) -> list[Label]:
    """List the last label that each person or model gave each answer, oldest first."""
    return labels.list_labels(hub.database, project, limit, offset)


@post("/labels", status_code=200, sync_to_thread=True)
def add_labels(
    hub: TheHub, visitor: TheVisitor, project: ProjectName, data: JSONBody[LabelBatch]
) -> LabelReceipt:
    """Store labels, and measure the judges against those that people gave. Repeating this is harmless."""
    stored = calibrating.add_labels(hub.database, project, data.labels, visitor.name)
    review_alerts(hub, project)
    return LabelReceipt(stored)


@get("/calibrations", sync_to_thread=True)
def list_calibrations(hub: TheHub, project: ProjectName) -> list[CalibrationView]:
    """List the calibration in force for each judge model and rubric."""
    return list(calibrating.list_calibrations(hub.database, project).values())


@post("/calibrations", status_code=200, sync_to_thread=True)
def put_calibrations(
    hub: TheHub, project: ProjectName, data: JSONBody[CalibrationFiles]
) -> list[CalibrationView]:
    """Store calibration files, each replacing the earlier file for its judge. Answers with those in force."""
    calibrating.put_calibration_files(hub.database, project, data)
    review_alerts(hub, project)
    return list(calibrating.list_calibrations(hub.database, project).values())


router = Router(
    "/projects/{project:str}",
    tags=["Judges"],
    route_handlers=[list_labels, add_labels, list_calibrations, put_calibrations],
)

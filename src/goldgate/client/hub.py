"""Calls a hub's API."""

import os
from collections.abc import Mapping
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

import msgspec

from goldgate.client.http import retrying, send
from goldgate.config import Config, Settings, read_table
from goldgate.errors import InconclusiveError, InputError
from goldgate.network import plain_web_address
from goldgate.phrasing import shorten
from goldgate.records.calibration import CalibrationFiles, CalibrationView, LabelBatch, LabelReceipt
from goldgate.records.canary import TransitionBatch, TransitionReceipt
from goldgate.records.drafts import DraftProgress, DraftView
from goldgate.records.evidence import EVIDENCE_SCHEMA, Evidence
from goldgate.records.hub import (
    BatchReceipt,
    ErrorBody,
    FailureView,
    Finish,
    PolicyUpdate,
    ProjectView,
    PromotionView,
    PublishedFailure,
    ResultBatch,
    RunView,
)
from goldgate.records.replays import Replay, ReplayView
from goldgate.records.runs import Baseline, RunHeader
from goldgate.redaction import register_secret
from goldgate.versioned import check_format

T = TypeVar("T")

_RETRIES = retrying(3, (429, 502, 503, 504), backoff_s=0.3, reconnect=True)


class HubUnreachableError(InconclusiveError):
    """No hub answered. Whatever was being sent is still on disk."""


class HubRefusedError(InputError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class _HubTable(Settings, frozen=True):
    url: str | None = None


def hub_url(given: str | None, config: Config) -> str:
    """For a command that was asked to use a hub: `given`, else GOLDGATE_HUB, else `[hub] url`."""
    url = given or os.environ.get("GOLDGATE_HUB") or read_table(config.file.hub, _HubTable, "[hub]").url
    if not url:
        raise InputError("Name the hub with --hub URL, GOLDGATE_HUB, or `url` under [hub] in goldgate.toml.")
    return url


def project_path(project: str, *parts: str) -> str:
    return "/projects/" + "/".join(quote(part, safe="", errors="replace") for part in (project, *parts))


class HubApi:
    """The calls that a hub takes. A refusal is an InputError, and no answer an InconclusiveError."""

    def call(
        self,
        method: str,
        path: str,
        answer: type[T],
        body: Any = None,
        query: Mapping[str, Any] | None = None,
    ) -> T:
        """`path` is under /api/v1. Query values that are None are left out."""
        raise NotImplementedError

    def project(self, project: str) -> ProjectView:
        return self.call("GET", project_path(project), ProjectView)

    def open_run(self, header: RunHeader) -> RunView:
        return self.call("PUT", project_path(header.project, "runs", header.id), RunView, header)

    def add_results(self, project: str, run_id: str, batch: ResultBatch) -> BatchReceipt:
        return self.call("POST", project_path(project, "runs", run_id, "results"), BatchReceipt, batch)

    def finish_run(self, project: str, run_id: str, finish: Finish) -> None:
        self.call("POST", project_path(project, "runs", run_id, "finish"), RunView, finish)

    def set_policy(self, project: str, declared: PolicyUpdate) -> None:
        self.call("PUT", project_path(project, "policy"), ProjectView, declared)

    def baselines(self, project: str) -> list[PromotionView]:
        return self.call("GET", project_path(project, "baselines"), list[PromotionView])

    def put_baseline(self, project: str, baseline: Baseline) -> None:
        self.call("POST", project_path(project, "baselines"), PromotionView, baseline)

    def add_replaced_baselines(self, project: str, replaced: list[Baseline]) -> None:
        try:
            self.call("POST", project_path(project, "baselines", "replaced"), type(None), replaced)
        except HubRefusedError as error:
            if error.status != 404:  # An older hub has no such route.
                raise

    def retire_baseline(self, project: str, suite: str) -> None:
        self.call("DELETE", project_path(project, "baselines"), type(None), query={"suite": suite})

    def put_calibrations(self, project: str, files: CalibrationFiles) -> None:
        self.call("POST", project_path(project, "calibrations"), list[CalibrationView], files)

    def add_labels(self, project: str, batch: LabelBatch) -> int:
        return self.call("POST", project_path(project, "labels"), LabelReceipt, batch).stored

    def failures(self, project: str) -> list[FailureView]:
        return self.call("GET", project_path(project, "failures"), list[FailureView])

    def put_failure(self, project: str, entry: PublishedFailure) -> None:
        self.call("POST", project_path(project, "failures"), FailureView, entry)

    def delete_failure(self, project: str, failure_id: str) -> None:
        self.call("DELETE", project_path(project, "failures", failure_id), type(None))

    def add_transitions(self, project: str, batch: TransitionBatch) -> TransitionReceipt:
        return self.call("POST", project_path(project, "canary", "transitions"), TransitionReceipt, batch)

    def put_replay(self, replay: Replay) -> None:
        self.call("POST", project_path(replay.project, "replays"), ReplayView, replay)

    def drafts(self, project: str) -> list[DraftView]:
        path, found, offset = project_path(project, "drafts"), dict[str, DraftView](), 0
        while batch := self.call("GET", path, list[DraftView], query={"offset": offset}):
            # A draft that is edited meanwhile moves to the end, and so comes twice.
            found |= {draft.id: draft for draft in batch}
            offset += len(batch)
        return list(found.values())

    def note_drafts(self, project: str, progress: list[DraftProgress]) -> None:
        self.call("POST", project_path(project, "drafts", "progress"), type(None), progress)

    def evidence(self, project: str | None = None, *, answers: bool | None = False) -> Evidence:
        path = project_path(project, "evidence") if project else "/evidence"
        evidence = self.call(
            "GET", path, Evidence, query={"answers": None if answers is None else int(answers)}
        )
        check_format("The hub's evidence", evidence.schema, EVIDENCE_SCHEMA)
        return evidence


class HubClient(HubApi):
    """Over HTTP, with GOLDGATE_TOKEN. Every call may be repeated, and is if the hub is briefly away."""

    def __init__(self, url: str, timeout: float = 120) -> None:
        self.url, self._timeout = _checked(url), timeout
        self._token = os.environ.get("GOLDGATE_TOKEN", "").strip()
        if not (self._token.isascii() and self._token.isprintable()):
            raise InputError("GOLDGATE_TOKEN holds characters that no token has. Copy it again.")
        register_secret(self._token, "GOLDGATE_TOKEN")

    def call(
        self,
        method: str,
        path: str,
        answer: type[T],
        body: Any = None,
        query: Mapping[str, Any] | None = None,
    ) -> T:
        given = {name: value for name, value in (query or {}).items() if value is not None}
        url = f"{self.url}/api/v1{path}" + (f"?{urlencode(given, errors='replace')}" if given else "")
        headers = {"Authorization": f"Bearer {self._token}"} if self._token else {}
        content = None if body is None else msgspec.json.encode(body)
        try:
            reply = send(
                method, url, headers=headers, body=content, timeout_s=self._timeout, retries=_RETRIES
            )
        except OSError as error:
            reason = error.strerror or error
            raise HubUnreachableError(f"The hub at {self.url} cannot be reached: {reason}.") from error
        except InputError as error:  # A fault of the proxy or certificate variables, not of what is sent.
            raise HubUnreachableError(f"The hub at {self.url} cannot be reached. {error}") from error
        if 300 <= reply.status < 400:
            place = shorten(reply.headers.get("location", "another address"), 200)
            raise HubUnreachableError(f"{self.url} redirects to {place}. Give the hub's own address.")
        try:
            if reply.status < 300:
                return msgspec.json.decode(reply.body or b"null", type=answer)
            detail = msgspec.json.decode(reply.body, type=ErrorBody).detail
        except (ValueError, RecursionError) as error:
            fault = f"HTTP {reply.status}, {shorten(str(error), 200)}"
            raise HubUnreachableError(
                f"{self.url} did not answer as this goldgate's hub does ({fault})."
            ) from error
        if reply.status == 429 or reply.status >= 500:
            raise HubUnreachableError(f"The hub at {self.url} answered {reply.status}: {detail}")
        if reply.status == 401 and not self._token:
            detail = "Set GOLDGATE_TOKEN to a token from `goldgate token create`."
        raise HubRefusedError(reply.status, f"The hub at {self.url} refused ({reply.status}): {detail}")


def _checked(url: str) -> str:
    if (address := plain_web_address(url)) is None:
        form = "as in http://127.0.0.1:8765, with no password or query"
        raise InputError(f"Give the hub's address {form}. The token goes in GOLDGATE_TOKEN.")
    return address.removesuffix("/api/v1")

"""The labels of a project: the last that each person or model gave each answer."""

import re
from collections.abc import Sequence

from sqlalchemy import select

from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import labels
from goldgate.hub.errors import RefusedError
from goldgate.hub.projects import ensure_project
from goldgate.hub.validation import check_time
from goldgate.hub.web.parameters import Paging
from goldgate.phrasing import quote
from goldgate.records.hashes import content_hash
from goldgate.records.labels import LABEL_SCHEMA, Label, labeller_id
from goldgate.versioned import check_format

_HASH = re.compile("[0-9a-f]{16}")


def store_labels(database: Database, project: str, given: Sequence[Label], recorded_by: str) -> int:
    """Stores all or none. Returns how many were newer than what their giver had said."""
    for label in given:
        _check(label)
    upsert = database.insert(labels)
    upsert = upsert.on_conflict_do_update(
        index_elements=list(labels.primary_key),
        set_={name: upsert.excluded[name] for name in ("labelled_at", "recorded_by", "label")},
        where=labels.c.labelled_at < upsert.excluded.labelled_at,
    )
    # Sorted, so that two batches that overlap take their locks in one order.
    ordered = sorted(given, key=lambda label: (label.key, label.by, label.source, label.labelled_at))
    latest = {(label.key, label.by, label.source): label for label in ordered}
    rows = [
        {
            "project": project,
            "prompt_hash": label.prompt_hash,
            "answer_hash": label.answer_hash,
            "giver": content_hash([label.rubric_hash, label.by, label.source]),
            "source": label.source,
            "labelled_at": label.labelled_at,
            "recorded_by": recorded_by,
            "label": label,
        }
        for label in latest.values()
    ]
    with database.writing() as connection:
        ensure_project(database, connection, project)
        return len(connection.execute(upsert.returning(labels.c.giver), rows).all()) if rows else 0


def labels_of(database: Database, project: str, paging: Paging | None = None) -> list[Label]:
    """Oldest first."""
    query = select(labels.c.label).where(labels.c.project == project)
    query = query.order_by(labels.c.labelled_at, *labels.primary_key)
    return database.scalars(paging.of(query) if paging else query)


def count_human_labels(database: Database, project: str) -> int:
    people = (label for label in labels_of(database, project) if label.source == "person")
    return len({(label.key, labeller_id(label.by)) for label in people})


def _check(label: Label) -> None:
    check_format("A label", label.schema, LABEL_SCHEMA)
    if not (_HASH.fullmatch(label.prompt_hash) and _HASH.fullmatch(label.answer_hash)):
        raise RefusedError(f"The label of {quote(str(label.key))} names no answer: a hash has 16 hex digits.")
    check_time("labelled_at", label.labelled_at)

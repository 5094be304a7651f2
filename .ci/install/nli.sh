#!/bin/sh
# The nli extra, and the two small models that its tests run.
set -eu

.venv/bin/pip install --quiet --constraint constraints.txt torch==2.13.0 transformers
.venv/bin/python - <<'PYTHON'
from pathlib import Path

from goldgate.checks.similar import DEFAULT_MODEL as EMBEDDING_MODEL
from goldgate.judge.local_models import EmbeddingModel, EntailmentModel

EntailmentModel("cross-encoder/nli-deberta-v3-xsmall", Path.cwd())
EmbeddingModel(EMBEDDING_MODEL, Path.cwd())
PYTHON

"""The CI jobs that `goldgate init --ci` writes."""

import json
import os
import re
from collections.abc import Collection, Iterator
from functools import partial
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path, PurePosixPath
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from goldgate.config import CONFIG_NAME, Config
from goldgate.decoding import read_text
from goldgate.errors import InputError
from goldgate.records.hashes import content_hash
from goldgate.store.revision import GitError, run_git
from goldgate.targets.variables import cloud_of, needed_variables

_FILES = {
    "github": {
        ".github/workflows/{product}-pull-request.yml": "github-pull-request",
        ".github/workflows/{product}-deploy.yml": "github-deploy",
        ".github/workflows/{product}-nightly.yml": "github-nightly",
    },
    "gitlab": {".gitlab/{product}.yml": "gitlab-job", ".gitlab-ci.yml": "gitlab-include"},
}
# An address or a path, never a package's name, and nothing that YAML or an expression would act on.
_SOURCE = re.compile(r"(git\+https://|git\+ssh://|https://|\.?/)[\w.~:/@%+=#-]+", re.ASCII)
_LOGIN = re.compile(r"(?<=://)(?!git@)[^/]*@")
_PLAIN_PATH = re.compile(r"(?!-)[\w./ -]+")
_SOURCE_OF_JOB = re.compile(r"""GOLDGATE_SOURCE(?: \|\| '|: ")([^'"\r\n]+)""")
_CLOUD_NAMES = {"bedrock": "AWS", "vertex": "Google Cloud", "azure": "Azure"}


def install_source(given: str | None, system: str, root: Path) -> str:
    """What the jobs hand to pip. Empty leaves it to the CI variable GOLDGATE_SOURCE."""
    if given is None:
        found = _first_product_source(system, root) or _installed_from()
        return found if _SOURCE.fullmatch(found) else ""
    if _LOGIN.search(given):
        raise InputError("--source holds a login, which would be committed. Give the address without it.")
    if not _SOURCE.fullmatch(given):
        forms = "git+https://HOST/PATH@COMMIT, an https:// address, or a path that starts with ./"
        raise InputError(f"--source must be {forms}. goldgate is not installed by name.")
    return given


def ci_files(system: str, config: Config, source: str, evidence: str, site: str) -> dict[str, str]:
    """By path from the project's root. They go at the repository's top, which may be above it."""
    inside = config.root.relative_to(_repository_top(config.root))
    folder, upward = _plain(inside.as_posix()), "../" * len(inside.parts)
    product = _product_name(config.root / upward, system, folder)
    context = {
        "source": source,
        "folder": folder,
        "product": product,
        "secrets": sorted(set(_variables(config))),
        "clouds": _clouds(config),
        "extras": _extras(config),
    }
    if system == "github":
        context |= {
            "evidence": _plain(f"{folder}/{evidence}", evidence),
            "site": _plain(f"{folder}/{site}", site),
        }
    # Shell and workflow expressions both use Jinja's usual marks.
    templates = Environment(
        "[%",
        "%]",
        "[[",
        "]]",
        "[#",
        "#]",
        loader=PackageLoader("goldgate.scaffold"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["quoted"] = partial(json.dumps, ensure_ascii=False)
    return {
        upward + path.format(product=product): templates.get_template(f"{name}.yml.in").render(context)
        for path, name in _FILES[system].items()
    }


def next_steps(
    system: str, config: Config, source: str, files: Collection[str], kept: list[str]
) -> Iterator[str]:
    yield "`goldgate run`, then `goldgate promote`, and commit baselines/."
    if not source:
        yield "set the CI variable GOLDGATE_SOURCE to goldgate's git address; the jobs fail without it."
    if clouds := " and ".join(_CLOUD_NAMES[cloud] for cloud in _clouds(config)):
        yield (
            f"let the jobs into {clouds}: follow their comments to sign in with OIDC, "
            "or set a key as a secret if they name one."
            if system == "github"
            else f"let the job into {clouds}: set a key or the cloud's own credentials as CI/CD variables."
        )
    if system == "github":
        deploy = next(PurePosixPath(path).name for path in files if path.endswith("-deploy.yml"))
        yield f"call {deploy} from the workflow that deploys; its first lines show how."
        yield f"name the nightly job's models under [benchmark] in {CONFIG_NAME}, or delete its file."
    elif any(path.endswith(".gitlab-ci.yml") for path in kept):
        yield "see that .gitlab-ci.yml has `include: [{local: .gitlab/goldgate*.yml}]`, and a job of its own."


def _product_name(top: Path, system: str, folder: str) -> str:
    """Names the files, jobs and comment. It is "goldgate" unless another product's jobs have that name."""
    slug = re.sub(r"\W+", "-", folder, flags=re.ASCII).strip("-").lower() or "root"
    for name in ("goldgate", f"goldgate-{slug}"):
        job = _existing_job(top, system, name)
        if job is None or _folder_of_job(job) == folder:
            return name
    return f"goldgate-{slug}-{content_hash(folder)[:6]}"


def _existing_job(top: Path, system: str, product: str) -> str | None:
    path = top / next(iter(_FILES[system])).format(product=product)
    return read_text(path) if path.is_file() else None


def _first_product_source(system: str, root: Path) -> str:
    found = _SOURCE_OF_JOB.search(_existing_job(_repository_top(root), system, "goldgate") or "")
    # A relative path starts from that product's folder.
    return found[1] if found and not found[1].startswith(".") else ""


def _folder_of_job(text: str) -> str:
    found = re.search(r"""working-directory: *["']?([^"'\r\n]+)|cd '\./([^'\r\n]+)'""", text)
    return (found[1] or found[2]) if found else "."


def _repository_top(root: Path) -> Path:
    try:
        top = run_git(root, "rev-parse", "--show-toplevel")
    except GitError:
        return root
    return Path(os.fsdecode(top).removesuffix("\n")).resolve()


def _plain(path: str, typed: str = "") -> str:
    if not _PLAIN_PATH.fullmatch(path) or ".." in PurePosixPath(path).parts or typed.startswith("/"):
        raise InputError(
            f'The CI jobs cannot use the folder "{typed or path}". '
            "Choose one inside the project, named with letters, digits, spaces and . _ -"
        )
    return str(PurePosixPath(path))


def _installed_from() -> str:
    try:
        origin = json.loads(distribution("goldgate").read_text("direct_url.json") or "{}")
    except (PackageNotFoundError, ValueError):
        return ""
    version_control = origin.get("vcs_info", {})
    if version_control.get("vcs") != "git":
        return ""
    inside = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
    return f"git+{_LOGIN.sub('', origin['url'])}@{version_control['commit_id']}{inside}"


def _tables(config: Config) -> list[dict[str, Any]]:
    listed = ({"model": name} for name in config.file.benchmark.get("models", ()))
    return [*config.file.targets.values(), *config.file.judges.values(), *listed]


def _clouds(config: Config) -> list[str]:
    return sorted({cloud for table in _tables(config) if (cloud := cloud_of(table))})


def _extras(config: Config) -> str:
    """Those that goldgate.toml calls for, as pip spells them: "[otel]", or "" for none."""
    extras = set(_clouds(config))
    if config.file.run.trace or any(table.get("trace", False) is not False for table in _tables(config)):
        extras.add("otel")
    if any(suite.path.lower().endswith(".parquet") for suite in config.file.suites):
        extras.add("parquet")
    return f"[{','.join(sorted(extras))}]" if extras else ""


def _variables(config: Config) -> Iterator[str]:
    """The environment variables that the configured targets and judges read."""
    for table in _tables(config):
        names = needed_variables(table)
        # GitHub keeps its own prefix for itself.
        yield from (name for name in names if re.fullmatch(r"(?!GITHUB_)[A-Za-z_]\w*", name, re.ASCII))

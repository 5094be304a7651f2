"""Names that are new in a manifest. Read line by line, since a patch holds no whole document."""

import re
from collections.abc import Callable, Iterator

from goldgate.verify.parsing.sources import SourceFile
from goldgate.verify.rules.hits import Hit

_Names = Iterator[tuple[int, str]]
_REQUIREMENT = r"([A-Za-z][\w.-]*+)(?:\[[\w, -]*+\])? *+(?:[<>=!~]=?|@|;|\(|#|$)"
_NOT_PACKAGES = frozenset(("python", "php", "node", "npm", "version", "name", "edition", "pip"))
_VERSION = r"""["'](?:[\^~<>=]|\d+\.|\*["']|latest|workspace:|npm:|git|file:)"""


def _each_line(pattern: str) -> Callable[[SourceFile], _Names]:
    compiled = re.compile(pattern, re.MULTILINE)
    return lambda source: ((found.start(1), found[1]) for found in compiled.finditer(source.text))


def _lines(source: SourceFile) -> Iterator[tuple[int, str]]:
    return ((found.start(), found[0][:1000]) for found in re.finditer(r"[^\n]+", source.text))


def _python_project(source: SourceFile) -> _Names:
    """pyproject.toml, Pipfile, Cargo.toml and setup.py: lists of requirements, or a table of versions."""
    table: str | None = None
    listing: bool | None = None  # None until a list opens: a patch may begin inside one
    for offset, line in _lines(source):
        if heading := re.match(r"\[+([\w.\"'() -]+)\]+\s*$", line):
            table, listing = heading[1], False
            if own := re.search(r"^(?:dev-|build-)?dependencies\.([\w-]+)$", table):
                yield offset, own[1]
            continue
        in_table = bool(table and re.search(r"(?:dependencies|dependency-groups|^(?:dev-)?packages)$", table))
        if key := re.match(r"""\s*["']?([\w.-]+)["']?\s*=\s*(?=\S)""", line):
            value = line[key.end() :]
            listing = (in_table and value[0] == "[") or bool(
                re.search("requires?$|dependencies$|^deps$", key[1])
            )
            if not listing and (in_table or (table is None and re.match(rf"{_VERSION}|\{{ ?version", value))):
                yield offset, key[1]
        for quoted in re.finditer(r"""(["'])(.*?)\1(?!:)""", line.partition(" #")[0]):
            requirement = re.match(_REQUIREMENT, quoted[2])
            if requirement and (listing or (listing is None and line.lstrip()[0] in "\"'")):
                yield offset, requirement[1]


def _ini_lists(source: SourceFile) -> _Names:
    listing = extras = False
    for offset, line in _lines(source):
        if not line[0].isspace():
            extras = "extras_require" in line if line[0] == "[" else extras
            listing = extras or "require" in line.partition("=")[0].replace("python_requires", "")
            line = line.partition("=")[2]
        if listing and (requirement := re.match(_REQUIREMENT, line.strip())):
            yield offset, requirement[1]


def _json_manifest(source: SourceFile) -> _Names:
    section: str | None = None
    for found in re.finditer(r'"([^"\n]{1,214}+)"\s{0,20}+:\s{0,20}+(\{|"[^"\n]*+")|\}', source.text):
        if found[1] is None or found[2] == "{":
            section = found[1] or ""
        elif (
            re.search("(?i)dependencies$|^require", section)
            if section is not None
            else re.match(_VERSION, found[2])
        ):
            yield found.start(), found[1]


_READERS: list[tuple[re.Pattern[str], Callable[[SourceFile], _Names]]] = [
    (re.compile(rf"(?:^|/)(?:{name})$"), reader)
    for name, reader in (
        (
            r"[\w.-]*requirements[\w./-]*\.(?:txt|in)",
            _each_line(rf"^(?:-e )?(?:(?=git\+|https?:)\S*/)?{_REQUIREMENT}"),
        ),
        (r"pyproject\.toml|Pipfile|Cargo\.toml|setup\.py", _python_project),
        (r"setup\.cfg", _ini_lists),
        (r"package\.json|composer\.json", _json_manifest),
        (r"environment\.ya?ml", _each_line(r"^ *+- (?!conda-forge|defaults)([A-Za-z][\w.-]*+)")),
        (r"go\.mod", _each_line(r"^(?:require)?[ \t]++([\w.-]++/\S++) v\d\S*+$")),
        (
            r"Gemfile|\w+\.gemspec",
            _each_line(r"""^ *+(?:gem|\w++\.add_\w{0,20}dependency)[ (]["']([\w.-]++)"""),
        ),
        (r"pom\.xml", _each_line(r"<artifactId>([\w.-]++)<")),
        (
            r"build\.gradle(?:\.kts)?",
            _each_line(r"""(?:mplementation|api|Only)[ (]["']([\w.-]++:[\w.-]++)"""),
        ),
        (r"[\w.-]+\.csproj", _each_line(r'<PackageReference Include="([\w.-]++)')),
    )
]


def find_dependencies(source: SourceFile) -> Iterator[Hit]:
    for manifest, reader in _READERS:
        if manifest.search(source.path) and not source.is_generated:
            for offset, name in reader(source):
                if name.lower() not in _NOT_PACKAGES:
                    yield Hit(
                        offset, 0.95, f"{name} is a new dependency", re.sub(r"[-_.]+", "-", name.lower())
                    )

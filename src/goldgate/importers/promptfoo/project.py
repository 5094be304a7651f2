"""Makes one suite of each prompt and provider, and the goldgate.toml that runs them."""

import re
from itertools import product
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from goldgate.config import CONFIG_NAME, Table
from goldgate.errors import InputError
from goldgate.importers.conversion import (
    Conversion,
    Effect,
    ImportNote,
    NotCarriedError,
    UniqueNames,
    describe_differences,
    json_lines,
    slug,
)
from goldgate.importers.promptfoo import files
from goldgate.importers.promptfoo.assertions import Check, TestContext, checks_of, number, stand_in
from goldgate.importers.promptfoo.expansion import (
    DEFAULT_COUNT,
    UNREADABLE,
    Test,
    expanded_tests,
    loaded_variables,
)
from goldgate.importers.promptfoo.javascript import to_string
from goldgate.importers.promptfoo.prompts import (
    PromptfooPrompt,
    chat_messages,
    is_chosen,
    model_input,
    read_prompts,
    rendered_prompt,
)
from goldgate.importers.promptfoo.providers import (
    ADAPTER,
    ImportedTarget,
    PromptfooProvider,
    Secrets,
    read_providers,
    target_of,
)
from goldgate.importers.promptfoo.shared_checks import GENERAL_FORMS, general_form, take_shared_checks
from goldgate.phrasing import listed
from goldgate.targets.templates import variable_names
from goldgate.toml_text import toml_value

NOTES_FILE = "promptfoo-import.txt"

Case = dict[str, Any]

_CONTENT_KEYS = {"prompts", "providers", "targets", "tests", "defaultTest", "scenarios"}
_READ_KEYS = _CONTENT_KEYS | {"description", "evaluateOptions", "commandLineOptions"}
_IGNORED_KEYS = {
    "$schema",
    "assertionTemplates",
    "metadata",
    "outputPath",
    "sharing",
    "tags",
    "writeLatestResults",
}
_KEYS_THAT_DECIDE = {"env", "extensions", "nunjucksFilters", "redteam"}
_UNCARRIED_OPTIONS = ("transform", "postprocess", "storeOutputAs")
_READ_OPTIONS = {
    "disableDefaultAsserts",
    "disableVarExpansion",
    "prefix",
    "provider",
    "rubricPrompt",
    "suffix",
    "transformVars",
}
_RUN_OPTIONS = {"repeat": "repeats", "maxConcurrency": "concurrency"}
_NO_PROVIDER = PromptfooProvider("none", "", (), {})


def convert_project(path: Path, output: Path) -> Conversion:
    """`output` is the folder that the files are meant for. Runs none of the project's code."""
    if files.is_script(path.name):
        raise InputError(f"{path}: is a program. Save the configuration that it makes as YAML or JSON.")
    config = files.read_with_references(path)
    if not isinstance(config, dict) or not config.keys() & _CONTENT_KEYS:
        raise InputError(f"{path}: has no prompts, providers or tests. Name a promptfoo configuration.")
    try:
        return _Project(config, path, output).convert()
    except NotCarriedError as error:
        raise InputError(f"{path}: {error}. Put what it gives in a local YAML file.") from error


class _Project:
    def __init__(self, config: dict[str, Any], path: Path, output: Path) -> None:
        self._config, self._path, self._output = config, path, output
        self._conversion = Conversion()
        self._secrets = Secrets()
        self._suite_names = UniqueNames()
        self._suites: list[dict[str, Any]] = []
        self._targets: dict[str, dict[str, Any]] = {}
        self._judges: dict[str, dict[str, Any]] = {}
        self._adapter_code: list[str] = []
        self._told: set[ImportNote] = set()
        self._options = files.shaped(config.get("evaluateOptions"), dict, f"{path}: evaluateOptions")
        self._flags = files.shaped(config.get("commandLineOptions"), dict, f"{path}: commandLineOptions")

    def convert(self) -> Conversion:
        config, path = self._config, self._path
        tests = expanded_tests(config, path, self._flags.get("grader"))
        prompts = read_prompts(config.get("prompts"), path)
        providers = read_providers(config.get("providers") or config.get("targets"), path, self._secrets)
        base = slug(re.sub(r"promptfoo(config)?", "", path.stem)) or "promptfoo"
        for (position, prompt), provider in product(enumerate(prompts, 1), providers or [_NO_PROVIDER]):
            if is_chosen(provider.prompts, prompt.labels):
                parts = [slug(prompt.name) or f"prompt-{position}"] * (len(prompts) > 1)
                parts += [provider.name] * (len(providers) > 1)
                self._add_suites("-".join(parts) or base, prompt, provider, tests)
        self._account_for_the_rest()
        self._add_project_files()
        return self._conversion

    def _tell(self, effect: Effect, message: str) -> None:
        if (note := ImportNote(effect, message)) not in self._told:
            self._told.add(note)
            self._conversion.differences.append(note)

    def _add_suites(
        self, name: str, prompt: PromptfooPrompt, provider: PromptfooProvider, tests: dict[str, Test]
    ) -> None:
        """Tests that state their own output make a suite apart, since no provider answers them."""
        chosen = {
            case_id: test
            for case_id, test in tests.items()
            if is_chosen(test.get("prompts"), prompt.labels)
            and is_chosen(test.get("providers"), provider.labels)
        }
        recorded = {case_id: test for case_id, test in chosen.items() if test.get("providerOutput")}
        if live := {case_id: test for case_id, test in chosen.items() if case_id not in recorded}:
            suite = self._suite_names.take(name)
            self._add_suite(suite, prompt, provider, live, self._target(suite, prompt, provider))
        if recorded:
            suite = self._suite_names.take(f"{name}-recorded" if live else name)
            answers = [
                {"id": case_id, "answer": test["providerOutput"]} for case_id, test in recorded.items()
            ]
            self._conversion.files[f"answers/{suite}.jsonl"] = json_lines(answers)
            self._add_suite(
                suite, prompt, provider, recorded, ImportedTarget({"answers": f"answers/{suite}.jsonl"})
            )

    def _add_suite(
        self,
        name: str,
        prompt: PromptfooPrompt,
        provider: PromptfooProvider,
        tests: dict[str, Test],
        target: ImportedTarget | None,
    ) -> None:
        cases = [self._case(name, case_id, test, prompt, provider, target) for case_id, test in tests.items()]
        entry: dict[str, Any] = {}
        shared_checks = take_shared_checks(cases)
        if target:
            table = target.table | self._fit_inputs(cases, name, prompt, target)
            shared = (known for known, other in self._targets.items() if other == table)
            entry["target"] = next(shared, name if provider.name in self._targets else provider.name)
            self._targets[entry["target"]] = table
            if "model" in table:
                entry["gating"] = True
        self._suites.append(
            {"path": self._conversion.add_suite(name, cases)} | entry | {"checks": shared_checks}
        )

    def _target(
        self, suite: str, prompt: PromptfooPrompt, provider: PromptfooProvider
    ) -> ImportedTarget | None:
        if provider is _NO_PROVIDER:
            self._tell("note", f"The project names no provider. Give {suite} a target in {CONFIG_NAME}.")
            return None
        if prompt.config:
            provider = replace(provider, name=suite)
        config = provider.config | self._secrets.removed_from_config(prompt.config, suite, self._path.parent)
        try:
            target = target_of(provider, config, self._path.parent, self._output)
        except NotCarriedError as error:
            self._tell(
                "not_carried",
                f"The provider {provider.name}: {error}. Give {suite} a target in {CONFIG_NAME}.",
            )
            return None
        self._account_for(provider, target)
        if target.code and target.code not in self._adapter_code:
            self._adapter_code.append(target.code)
        return target

    def _account_for(self, provider: PromptfooProvider, target: ImportedTarget) -> None:
        if left_out := [*provider.unread, *target.left_out]:
            self._tell(
                "not_carried", f"These settings of the provider {provider.name}: {listed(left_out, 50)}."
            )
        if provider.has_delay:
            self._tell("note", f"The provider {provider.name} loses its delay. To space calls, use --rate.")
        for effect, message in target.differences:
            self._tell(effect, f"The provider {provider.name} {message}")

    def _fit_inputs(
        self, cases: list[Case], suite: str, prompt: PromptfooPrompt, target: ImportedTarget
    ) -> dict[str, Any]:
        """Gives each case the input that the target takes. Returns the settings that it then needs."""
        if target.takes == "prompt_and_vars":
            for case in cases:
                case["input"] = {"prompt": case["input"], "vars": case.get("vars", {})}
        elif target.takes == "prompt_or_chat":
            for case in cases:
                case["input"] = chat_messages(case["input"]) or case["input"]
        elif target.takes == "model_prompt" and all(_fills_alike(prompt.template, case) for case in cases):
            for case in cases:
                del case["input"]
            self._conversion.files[f"prompts/{suite}.prompt"] = prompt.template
            return {"prompt_file": f"prompts/{suite}.prompt"}
        return {}

    def _case(
        self,
        suite: str,
        case_id: str,
        test: Test,
        prompt: PromptfooPrompt,
        provider: PromptfooProvider,
        target: ImportedTarget | None,
    ) -> Case:
        differences: list[ImportNote] = []
        obstacles = _obstacles(test, provider)

        def tell(effect: Effect, message: str) -> None:
            differences.append(ImportNote(effect, message, suite, case_id))

        def judge_name(named: Any) -> str:
            if test["options"].get("rubricPrompt"):
                obstacles.append("the test's own rubricPrompt has no counterpart")
            return self._judge_name(named or test["options"].get("provider"))

        # Its own threshold keeps a suite's threshold from lowering the mark at which the case passes.
        case: Case = {"id": case_id, "input": prompt.template, "checks": [], "threshold": 1}
        try:
            if UNREADABLE in test:
                raise NotCarriedError(test[UNREADABLE])
            variables = loaded_variables(test["vars"], self._path.parent)
            if not test["options"].get("transformVars"):
                case["input"] = rendered_prompt(prompt, variables, test["options"])
            case |= {"vars": variables} if variables else {}
            folder = self._path.parent
            context = TestContext(
                variables,
                case["input"],
                provider.config,
                folder,
                self._output,
                self._secrets,
                judge_name,
                tell,
            )
            if target and target.takes == "model_prompt":
                case |= model_input(context.prompt)
                if unset := variable_names(target.table.get("system")) - variables.keys():
                    raise NotCarriedError(
                        f"the test lacks {listed(sorted(unset))}, which the system prompt needs"
                    )
            case |= _checks_and_threshold(test, context)
        except NotCarriedError as error:
            obstacles.append(str(error))
        except InputError as error:
            raise InputError(f"{self._path}: in the test {case_id}: {error}") from error
        case["checks"] += [stand_in(obstacle, tell) for obstacle in dict.fromkeys(obstacles)]
        if unread := sorted(test["options"].keys() - _READ_OPTIONS - {*_UNCARRIED_OPTIONS}):
            tell("not_carried", f"These options of a test: {listed(unread)}.")
        description = {"description": test["description"]} if "description" in test else {}
        if metadata := description | test["metadata"]:
            case["metadata"] = metadata
        self._conversion.differences.extend(dict.fromkeys(differences))
        return case

    def _judge_name(self, grader: Any) -> str:
        if isinstance(grader, dict) and "text" in grader:
            grader = grader["text"]
        if not grader:
            remedy = f"Give [judges.default] a model in {CONFIG_NAME}."
            self._tell("not_carried", f"The project names no grader. {remedy}")
            return "default"
        provider = read_providers(grader, self._path, self._secrets)[0]
        target = target_of(provider, provider.config, self._path.parent, self._output)
        if "model" not in target.table:
            raise NotCarriedError(f"its grader {provider.name} is not a model that can be a judge")
        # A judge writes its own prompt, and calls no tools.
        table = {key: value for key, value in target.table.items() if key not in ("system", "tools")}
        left_out = [*target.left_out, *sorted(target.table.keys() - table.keys())]
        notes = [difference for difference in target.differences if difference[0] == "note"]
        self._account_for(provider, replace(target, left_out=left_out, differences=notes))
        known = (name for name, other in self._judges.items() if other == table)
        name = next(
            known, f"{provider.name}-{len(self._judges)}" if provider.name in self._judges else provider.name
        )
        self._judges[name] = table
        return name

    def _account_for_the_rest(self) -> None:
        if not self._suites:
            raise InputError(f"{self._path}: its filters leave no test for any prompt and provider.")
        for key in sorted(self._config.keys() - _READ_KEYS - _IGNORED_KEYS):
            self._tell(
                "not_carried" if key in _KEYS_THAT_DECIDE else "note",
                f"The project's {key} was not imported.",
            )
        if unread := sorted(self._options.keys() - _RUN_OPTIONS.keys()):
            self._tell("note", f"These evaluateOptions were not imported: {listed(unread)}.")
        if unread := sorted(self._flags.keys() - _RUN_OPTIONS.keys() - {"grader"}):
            self._tell("not_carried", f"These commandLineOptions were not imported: {listed(unread, 50)}.")
        if any(suite["checks"] for suite in self._suites):
            self._tell(
                "note",
                f"The checks of defaultTest are in {CONFIG_NAME}. If you move a suite, take them along.",
            )

    def _add_project_files(self) -> None:
        made = self._conversion.files
        run = {new: self._flags.get(old) or self._options.get(old) for old, new in _RUN_OPTIONS.items()}
        made[CONFIG_NAME] = _config_text(self._suites, self._targets, self._judges, run)
        if any(f"{ADAPTER}:" in text for text in made.values()):
            adapter = Path(__file__).with_name("adapter.py").read_text(encoding="utf-8")
            made[f"{ADAPTER}.py"] = "\n\n".join([adapter, *self._adapter_code])
        for name, place in self._secrets.places.items():
            # The secret of a setting that was left behind is read by nothing.
            if any(name in text for text in made.values()):
                self._tell("note", f"Set the environment variable {name} to {place}, which was not copied.")
        if self._conversion.differences:
            heading = f"How these suites differ from {self._path.name}\n"
            made[NOTES_FILE] = f"{heading}{describe_differences(self._conversion.differences)}\n"


def _obstacles(test: Test, provider: PromptfooProvider) -> list[str]:
    """What keeps a case from passing, though its input and its checks can be written."""
    found = []
    if provider.transform:
        found.append(f"the provider {provider.name} has a transform, which goldgate does not run")
    if test["options"].get("transformVars"):
        found.append(
            "transformVars is not run, so the prompt is not filled in and the checks use vars as written"
        )
    used = [key for key in _UNCARRIED_OPTIONS if test["options"].get(key)]
    used += [key for key in ("provider", "assertScoringFunction") if test.get(key)]
    if used:
        found.append(f"the test's own {listed(used)} has no counterpart")
    return found


def _checks_and_threshold(test: Test, context: TestContext) -> Case:
    threshold = number(test, "threshold")
    checks: list[Check] = []
    general_forms = []
    for position, assertion in enumerate(test["assert"]):
        made = checks_of([assertion], threshold is not None, context)
        checks += made
        if position < test[DEFAULT_COUNT]:
            general_forms += [general_form(check, assertion, context.variables) for check in made]
    if test["assert"] and threshold and (threshold > 1 or not checks):
        raise NotCarriedError(f"no score from 0 to 1 can reach the test's threshold of {threshold}")
    if not checks:
        context.tell(
            "note", "Nothing could fail this test. Its case asks only for an answer that is not empty."
        )
        return {"checks": [{"kind": "regex", "expected": r"\S"}]}
    return {
        "checks": checks,
        "threshold": 1 if threshold is None else max(threshold, 0),
        GENERAL_FORMS: general_forms,
    }


def _fills_alike(template: str, case: Case) -> bool:
    """Whether a model target's own template gives the same prompt, which can then stay one editable file."""
    variables = case.get("vars", {})
    names = re.findall(r"\{\{\s*(\w+)\s*\}\}", template)
    if (
        "\\{{" in template
        or not names
        or not all(isinstance(variables.get(name), str | int) for name in names)
    ):
        return False
    filled = re.sub(r"\{\{\s*(\w+)\s*\}\}", lambda found: to_string(variables[found[1]]), template)
    return filled == case["input"] and template == template.strip() and not chat_messages(filled)


def _config_text(suites: list[Table], targets: dict[str, Table], judges: dict[str, Table], run: Table) -> str:
    tables = []
    for suite in suites:
        tables.append(("[[suites]]", suite | {"checks": None}))
        tables += [("[[suites.checks]]", check) for check in suite["checks"]]
    tables += [
        *((f"[targets.{_key(name)}]", table) for name, table in targets.items()),
        *((f"[judges.{_key(name)}]", table) for name, table in judges.items()),
        ("[run]", run),
    ]
    return "\n".join(_section(heading, kept) for heading, table in tables if (kept := _without_nulls(table)))


def _section(heading: str, table: Table) -> str:
    return heading + "\n" + "".join(f"{key} = {toml_value(value)}\n" for key, value in table.items())


def _key(name: str) -> str:
    return name if name.isascii() else toml_value(name)


def _without_nulls(value: Any) -> Any:
    """TOML has no null."""
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value if item is not None] if isinstance(value, list) else value

"""Writes a small promptfoo project, and reads what an import makes of it."""

import json
import tomllib

import yaml

from goldgate.importers.promptfoo.project import convert_project

SAYS_HI = {"type": "contains", "value": "hi"}


def write_config(project, **fields):
    tests = [{"description": "greets", "vars": {"q": "hi"}, "assert": [SAYS_HI]}]
    config = {"prompts": ["{{q}}"], "providers": ["echo"], "tests": tests} | fields
    return project.write("promptfooconfig.yaml", yaml.safe_dump(config))


def convert(project, **fields):
    return convert_project(write_config(project, **fields), project.root)


def cases_of(conversion):
    return [json.loads(line) for line in conversion.files["suites/promptfoo.jsonl"].splitlines()]


def target_of(conversion):
    [table] = tomllib.loads(conversion.files["goldgate.toml"])["targets"].values()
    return table

"""Builds a judge from its [judges.NAME] table, or from PROVIDER:NAME."""

from typing import Any

from goldgate.config import CONFIG_NAME, Config
from goldgate.errors import InputError, did_you_mean
from goldgate.judge.questions import Judge
from goldgate.phrasing import quote


def build_judge(name_or_model: str, config: Config, base_url: str | None = None) -> Judge:
    """Makes no call. Raises InputError for a judge that could never answer."""
    table: dict[str, Any]
    if name_or_model in config.file.judges:
        table, place = config.file.judges[name_or_model], f"{CONFIG_NAME} [judges.{name_or_model}]"
    elif ":" in name_or_model:
        table, place = {"model": name_or_model}, f"The judge {quote(name_or_model)}"
    else:
        hint = did_you_mean(name_or_model, config.file.judges)
        remedy = f" Write PROVIDER:NAME, or add a [judges.NAME] table to {CONFIG_NAME}."
        raise InputError(f"No judge is named {quote(name_or_model)}.{hint or remedy}")
    table = {key: value for key, value in table.items() if key != "family"}
    if base_url is not None:
        table = table | {"base_url": base_url}
    if str(table.get("model")).startswith("jev:"):
        from goldgate.judge.jev import JevJudge

        return JevJudge(table, config, place)
    from goldgate.judge.chat import ChatJudge

    return ChatJudge(table, config, place)


def default_judge_name(config: Config) -> str | None:
    """[judges.default], or the only judge that is configured."""
    names = ["default"] if "default" in config.file.judges else list(config.file.judges)
    return names[0] if len(names) == 1 else None


def family_of_judge(name: str, config: Config) -> str | None:
    """The family of every rubric that this judge reads, unless a check names another."""
    family = config.file.judges.get(name, {}).get("family")
    if family is not None and not (isinstance(family, str) and family.strip()):
        raise InputError(
            f'{CONFIG_NAME} [judges.{name}]: family is {quote(family)}. Give it a name, such as "support".'
        )
    return family

"""A project's settings: longtail.toml, overruled by LONGTAIL_* in the environment."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from annotator.driving.actions import Thresholds
from store.errors import LongtailError, first_cause
from store.vocabulary import Language, Split

CPU_MODEL = "openai/whisper-small"
GPU_MODEL = "openai/whisper-large-v3-turbo"
TEMPLATE = f"""\
# Settings of this project, with their defaults. The environment overrules them: LONGTAIL_MODEL, say.

# A Whisper model on huggingface.co, or a folder with one.
# Left out, it is {CPU_MODEL}, and {GPU_MODEL} on a GPU.
# model = ""

# Place names, road signs and other words for Whisper to spell as you do: a list, or one for each language,
# as in {{ en = ["Ettlinger Tor"], zh = ["卡尔斯鲁厄"] }}.
# terms = []

# Whether Whisper is also given a built-in list of driving words.
# driving_vocabulary = false

# The languages to answer in, each with the traces that a scenario needs, as in {{ en = 2, zh = 1 }}.
# Left out, all three are offered, with one trace each.
# languages = {{}}

# Where people reach the app, if that is behind a proxy: https://annotate.example.org, say.
# public_url = ""

# For a release's card and citation. The licence is yours to give; imported scenarios keep their own too.
# title = ""
# authors = []
# licence = ""

# Splits whose futures and reasoning stay out of a release.
# withheld_splits = ["test"]

# Height of the rig's origin above the road, where the rig does not state it, as KITScenes' does not.
# rig_height_m = 1.55

# Where the classes of speed and steering begin. A change touches only unanswered scenarios.
[thresholds]
""" + "".join(f"# {name} = {value}\n" for name, value in vars(Thresholds()).items())


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="LONGTAIL_", env_nested_delimiter="__", env_ignore_empty=True
    )

    model: str = ""
    terms: list[str] | dict[Language, list[str]] = []
    driving_vocabulary: bool = False
    languages: dict[Language, Annotated[int, Field(ge=1, le=100)]] = {}
    public_url: str = ""
    title: str = ""
    authors: list[str] = []
    licence: str = ""
    withheld_splits: frozenset[Split] = frozenset({Split.TEST})
    rig_height_m: float = Field(default=1.55, gt=0, lt=10)
    thresholds: Thresholds = Thresholds()
    database_url: str | None = None

    @field_validator("languages", mode="before")
    @classmethod
    def _one_trace_each(cls, languages: Any) -> Any:
        return dict.fromkeys(map(str, languages), 1) if isinstance(languages, list) else languages

    @property
    def wanted_traces(self) -> dict[Language, int]:
        """For each language that is offered."""
        return self.languages or dict.fromkeys(Language, 1)

    def with_model(self, model: str) -> "Settings":
        return self.model_copy(update={"model": model or self.model})

    def terms_in(self, language: Language) -> list[str]:
        terms = self.terms.get(language, []) if isinstance(self.terms, dict) else self.terms
        return [term.strip() for term in terms if term.strip()]

    @classmethod
    def settings_customise_sources(cls, settings_cls: Any, *_: Any, **sources: Any) -> tuple[Any, ...]:
        return sources["env_settings"], sources["init_settings"]

    @classmethod
    def load(cls, path: Path) -> "Settings":
        """The file need not exist."""
        try:
            return cls(**(tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}))
        except ValidationError as error:
            raise LongtailError(f"{path} or LONGTAIL_* variables: {first_cause(error)}") from error
        except SettingsError as error:
            raise LongtailError(f"LONGTAIL_* variables: {error}; write a list as JSON") from error
        except ValueError as error:
            raise LongtailError(f"{path}: not valid TOML in UTF-8 ({error})") from error


def without_database(path: Path) -> str:
    """The file's text for a backup, which must neither hold a password nor lead to the live database."""
    text = path.read_text("utf-8-sig") if path.exists() else TEMPLATE
    return re.sub(r"(?im)^.*database_url.*\n?", "", text)

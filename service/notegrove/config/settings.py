"""Settings, from a YAML file, NOTEGROVE_* variables and flags. Each of these overrides the one before."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import platformdirs
import yaml
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, model_validator
from pydantic_settings import (
    BaseSettings,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from notegrove.config import cortex
from notegrove.contract import limits
from notegrove.contract.base import AnyCase, describe_problems
from notegrove.contract.errors import InvalidRequest, StartupError
from notegrove.domain.decay import Decay
from notegrove.domain.policies import ReadFusion
from notegrove.domain.scale import Prefixes
from notegrove.formats.decoding import read_text


def _web_address(url: str) -> str:
    if not url.startswith(("http://", "https://")):
        raise ValueError("must start with http:// or https://")
    return url


def _model_address(url: str) -> str:
    if "?" in url:
        raise ValueError("may hold no `?`. For Azure, use the form https://NAME.openai.azure.com/openai/v1/")
    return url


def default_data_dir() -> Path:
    usual = platformdirs.user_data_path("notegrove", False)
    # A packaged host such as Claude Desktop gives its children a private AppData, which goes when it does.
    if sys.platform == "win32" and not (usual / "neo4j").exists():
        return Path.home() / ".notegrove"
    return usual


def _comma_separated(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


UserPath = Annotated[Path, AfterValidator(Path.expanduser)]
Url = Annotated[str, AfterValidator(_web_address)]
ModelUrl = Annotated[Url, AfterValidator(_model_address)]
Secret = Annotated[str | None, Field(repr=False)]
# A blank key is no key, and never one that an empty header would match.
Key = Annotated[Secret, AfterValidator(lambda key: (key or "").strip() or None)]
JavaSize = Annotated[str, Field(pattern=r"^\d+[mMgG]$")]


class Settings(BaseSettings):
    """docs/configuration.md describes each, or links to the page that does."""

    model_config = SettingsConfigDict(
        env_prefix="NOTEGROVE_", env_nested_delimiter="__", env_ignore_empty=True, coerce_numbers_to_str=True
    )

    host: str = "127.0.0.1"
    port: int = Field(8765, ge=0, le=65535)
    api_key: Key = None
    allowed_hosts: Annotated[list[str], NoDecode, BeforeValidator(_comma_separated)] = Field(
        default_factory=list
    )
    max_requests: int = Field(64, ge=4, le=400)
    log_format: Literal["text", "json"] = "text"
    log_level: Annotated[Literal["info", "warning", "error"], AnyCase] = "info"
    min_free_megabytes: int = Field(256, ge=0)
    data_dir: UserPath = Field(default_factory=default_data_dir)
    cache_dir: UserPath = Field(default_factory=lambda: platformdirs.user_cache_path("notegrove", False))
    schema_file: UserPath | None = None

    neo4j_uri: str | None = None
    neo4j_user: str = "neo4j"
    neo4j_password: Secret = None
    neo4j_database: str | None = None
    neo4j_heap: JavaSize = "1g"
    neo4j_page_cache: JavaSize | None = None
    neo4j_java_options: str = ""
    neo4j_start_cache: bool = True
    maven_mirror: Url | None = None

    embedding_model: str | None = None
    embedding_base_url: ModelUrl | None = None
    embedding_api_key: Secret = None
    next_embedding_api_key: Secret = None
    embedding_dimensions: int | None = Field(None, ge=1, le=limits.DIMENSIONS)
    embedding_query_prefix: str = ""
    embedding_document_prefix: str = ""
    embedding_timeout_seconds: float = Field(20, gt=0)
    embedding_attempts: int = Field(4, ge=1)

    reranker_model: str | None = None
    reranker_base_url: ModelUrl | None = None
    reranker_api_key: Secret = None
    reranker_timeout_seconds: float = Field(5, gt=0)

    llm_model: str | None = None
    llm_base_url: ModelUrl | None = None
    llm_api_key: Secret = None
    llm_timeout_seconds: float = Field(180, gt=0)
    llm_extra_body: dict[str, Any] = Field(default_factory=dict)
    llm_concurrency: int = Field(1, ge=1, le=64)
    llm_window_notes: int = Field(8, ge=1, le=20)
    llm_window_seconds: float = Field(20, ge=0, le=86_400)

    learn_intents: bool = True

    read_facts: bool = True
    reader_base_model: str | None = None

    workers: bool = True
    job_lease_seconds: float = Field(15, ge=1)
    link_notes: bool = True
    evolve_notes: bool = True

    session_idle_minutes: float = Field(30, gt=0)
    mask_secrets: bool = True
    auto_sync: bool = True
    sync_folders: list[UserPath] = Field(default_factory=list)
    auto_reflect: bool = False
    auto_reflect_interval_minutes: float = Field(30, gt=0)
    rules_dir: UserPath | None = None
    read_fusion: ReadFusion = ReadFusion()

    decay: Decay = Decay()

    _file: Path | None = None

    @property
    def file(self) -> Path | None:
        """The configuration file that was read."""
        return self._file

    @property
    def prefixes(self) -> Prefixes:
        return Prefixes(self.embedding_query_prefix, self.embedding_document_prefix)

    @model_validator(mode="after")
    def _endpoints_name_a_model(self) -> Self:
        if self.llm_model and not self.llm_base_url:
            raise ValueError("NOTEGROVE_LLM_MODEL needs NOTEGROVE_LLM_BASE_URL too")
        if any(self.prefixes) and not self.embedding_base_url:
            raise ValueError("the embedding prefixes are for a hosted embedder; a local model brings its own")
        for kind in ("embedding", "reranker", "llm"):
            if getattr(self, f"{kind}_base_url") and not getattr(self, f"{kind}_model"):
                raise ValueError(
                    f"NOTEGROVE_{kind.upper()}_BASE_URL needs NOTEGROVE_{kind.upper()}_MODEL too"
                )
        return self

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # The file's values arrive as arguments, and the environment overrides them.
        return env_settings, init_settings


def load_settings(config_file: Path | None = None, **flags: Any) -> Settings:
    try:
        settings = Settings(**_file_values(config_file))
        for name, value in flags.items():
            if value is not None:
                Settings.__pydantic_validator__.validate_assignment(settings, name, value)
    except ValidationError as error:
        raise StartupError(f"A setting is wrong. {describe_problems(error.errors())}") from None
    except SettingsError as error:
        raise StartupError(f"A setting is wrong: {error}") from None
    if (file := config_file or default_config_file()).is_file():
        settings._file = file
    return settings


def default_config_file() -> Path:
    chosen = os.environ.get("NOTEGROVE_CONFIG")
    return Path(chosen) if chosen else platformdirs.user_config_path("notegrove", False) / "config.yaml"


def _file_values(path: Path | None) -> dict[str, Any]:
    if path is None:
        path = default_config_file()
        if not path.exists() and not os.environ.get("NOTEGROVE_CONFIG"):
            return {}
    values = read_config_file(path)
    try:
        translated = cortex.translate(
            {key: values.pop(key) for key in list(values) if key in cortex.KEYS}, os.environ
        )
    except InvalidRequest as error:
        raise StartupError(f"{path}: {error}") from None
    if translated.unknown:
        raise StartupError(f"A setting is wrong. {translated.unknown[0]}: unknown field")
    plain = {setting_name(key): value for key, value in values.items() if value is not None}
    for name in ("data_dir", "cache_dir", "schema_file", "rules_dir"):
        if isinstance(plain.get(name), str):
            plain[name] = path.parent / Path(plain[name]).expanduser()
    if isinstance(folders := plain.get("sync_folders"), list | str):
        plain["sync_folders"] = [
            path.parent / Path(str(folder)).expanduser()
            for folder in ([folders] if isinstance(folders, str) else folders)
            if folder
        ]
    return _merged(translated.settings, plain)


def _merged(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    both = [key for key in above if isinstance(above[key], dict) and isinstance(below.get(key), dict)]
    return below | above | {key: _merged(below[key], above[key]) for key in both}


def setting_name(key: object) -> str:
    return str(key).lower().replace("-", "_").removeprefix("notegrove_")


def read_config_file(path: Path) -> dict[Any, Any]:
    """The keys and values as they are written."""
    try:
        values = yaml.safe_load(read_text(path)) or {}
    except InvalidRequest as error:
        raise StartupError(f"The configuration file: {error}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        # YAML's own message quotes the line, which may hold a key.
        mark = getattr(error, "problem_mark", None)
        where = f", line {mark.line + 1}" if mark else ""
        raise StartupError(f"{path}{where}: {getattr(error, 'problem', 'not YAML')}") from None
    if not isinstance(values, dict):
        raise StartupError(f"{path} must hold settings such as `port: 8765`, one on each line.")
    return values

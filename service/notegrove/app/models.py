"""The models that the settings name."""

from importlib.util import find_spec

from notegrove.config.settings import Settings
from notegrove.contract.errors import StartupError
from notegrove.providers.chat import Chat
from notegrove.providers.embedder import DEFAULT_EMBEDDER, Embedder
from notegrove.providers.reader import BASE_MODEL, FactReader
from notegrove.providers.reranker import DEFAULT_RERANKER, Reranker


def make_chat(settings: Settings) -> Chat | None:
    if not (settings.llm_base_url and settings.llm_model):
        return None
    from notegrove.providers.endpoint import Endpoint
    from notegrove.providers.hosted_chat import HostedChat

    return HostedChat(
        Endpoint(
            "LLM",
            settings.llm_base_url,
            settings.llm_model,
            settings.llm_api_key,
            settings.llm_timeout_seconds,
            attempts=2,
        ),
        settings.llm_extra_body,
    )


def make_reranker(settings: Settings) -> Reranker | None:
    model = settings.reranker_model or DEFAULT_RERANKER
    if settings.reranker_base_url:
        from notegrove.providers.endpoint import Endpoint
        from notegrove.providers.hosted_reranker import HostedReranker

        return HostedReranker(
            Endpoint(
                "RERANKER",
                settings.reranker_base_url,
                model,
                settings.reranker_api_key,
                settings.reranker_timeout_seconds,
                attempts=2,
            )
        )
    if model.lower() == "none" or not find_spec("onnxruntime"):
        return None
    from notegrove.providers.local_reranker import LocalReranker

    return LocalReranker(model, settings.cache_dir)


def make_fact_reader(settings: Settings) -> FactReader | None:
    if not settings.read_facts or not find_spec("onnxruntime"):
        return None
    from notegrove.providers.reader.local_reader import LocalReader

    return LocalReader(settings.reader_base_model or BASE_MODEL, settings.cache_dir)


def make_embedder(settings: Settings) -> Embedder:
    # Each adapter takes a second or so to import, and only one is needed.
    model = settings.embedding_model or DEFAULT_EMBEDDER
    if not settings.embedding_base_url:
        if not find_spec("onnxruntime"):
            raise StartupError(
                "Local models do not run on this platform. "
                "Set NOTEGROVE_EMBEDDING_BASE_URL and NOTEGROVE_EMBEDDING_MODEL to use a hosted one."
            )
        from notegrove.providers.local_embedder import LocalEmbedder

        return LocalEmbedder(model, settings.cache_dir)
    from notegrove.providers.endpoint import Endpoint
    from notegrove.providers.hosted_embedder import HostedEmbedder

    endpoint = Endpoint(
        "EMBEDDING",
        settings.embedding_base_url,
        model,
        settings.embedding_api_key,
        settings.embedding_timeout_seconds,
        settings.embedding_attempts,
    )
    return HostedEmbedder(endpoint, settings.embedding_dimensions, settings.prefixes)

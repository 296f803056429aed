"""Where the queries, the schema and the seeds lie: inside the wheel, or at the top of a checkout."""

from pathlib import Path


def bundled(*parts: str) -> Path:
    package = Path(__file__).resolve().parent
    packed = package / "_data"
    return (packed if packed.is_dir() else package.parent.parent).joinpath(*parts)

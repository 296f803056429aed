"""What the service needs of an LLM, and the tolerant reading of its replies."""

import json
import re
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

import json_repair
from pydantic import BaseModel, ValidationError

from notegrove.contract.base import describe_problems
from notegrove.contract.notes import Usage

Form = TypeVar("Form", bound=BaseModel)

LONGEST_REPLY = 20_000
# Repairing takes quadratic time, and no form is this long.
LONGEST_REPAIRED = 3_000


@dataclass(frozen=True)
class Prompt(Generic[Form]):
    instructions: str
    """The same for every call, and sent first, so that servers can cache it."""
    material: object
    """Sent as JSON, so that users' text stays quoted."""
    form: type[Form]
    max_tokens: int
    choices: dict[str, list[Any]] | None = None
    """The allowed values of fields with these names, for constrained decoding."""

    def material_text(self) -> str:
        return (
            self.material if isinstance(self.material, str) else json.dumps(self.material, ensure_ascii=False)
        )

    def json_schema(self) -> dict[str, Any]:
        """In the strict dialect: every field is required, and no others are allowed."""
        schema = self.form.model_json_schema()
        for shape in (schema, *schema.get("$defs", {}).values()):
            shape.update(required=list(shape["properties"]), additionalProperties=False)
            for name, field in shape["properties"].items():
                field.pop("default", None)
                if self.choices and name in self.choices:
                    field.get("items", field)["enum"] = self.choices[name]
        return schema


class Chat(Protocol):
    model: str

    async def ask(self, prompt: Prompt[Form], usage: Usage) -> Form | None:
        """None if the reply is nonsense even after one repair. Adds to `usage`.

        Raises `ModelRefused` if the endpoint will not take this prompt, and `ModelUnavailable` if it takes none.
        """

    async def close(self) -> None: ...


def at_most(items: int) -> dict[str, Any]:
    """Tells the decoder a list's length, without making a longer reply an error."""
    return {"maxItems": items}


def read_reply(text: str, form: type[Form]) -> Form | str:
    """The filled form, or what is wrong with the reply."""
    # Reasoning comes first, and may itself hold JSON.
    spoken = re.split(r"</think(?:ing)?>", text)[-1].partition("<think")[0][:LONGEST_REPLY]
    if "{" in spoken and "}" not in spoken:
        # Mending it would turn half a word into a tag, or `{"links": [` into "none".
        return "it is cut off"
    try:
        value = _parsed(spoken[spoken.index("{") :])
    except (ValueError, RecursionError):
        return "it holds no JSON object"
    problem = "it holds no JSON object"
    for candidate in value if isinstance(value, list) else [value]:
        # Some models wrap their answer, in "properties" or a name of their own.
        for fields in (*candidate.values(), candidate)[::-1] if isinstance(candidate, dict) else ():
            try:
                return form.model_validate_json(json.dumps(fields))
            except ValidationError as error:
                problem = describe_problems(error.errors()) if fields is candidate else problem
    return problem


def _parsed(text: str) -> object:
    return (
        json_repair.loads(text) if len(text) <= LONGEST_REPAIRED else json.JSONDecoder().raw_decode(text)[0]
    )

"""Reads a schema file. What it leaves out comes from the built-in one."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NoReturn

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from notegrove.bundled import bundled
from notegrove.contract.errors import InvalidRequest, StartupError
from notegrove.domain.schema import (
    STRUCTURAL_EDGES,
    STRUCTURAL_LABELS,
    EndingRule,
    RelationRule,
    Schema,
    Vocabulary,
    type_key,
)
from notegrove.formats.decoding import read_text

_KEYS = (
    *("eventTypes", "defaultEventType", "eventTypeAliases", "entityTypes", "entityTypeAliases"),
    *("relationTypes", "relationTypeAliases", "inverseRelationAliases", "relationRules"),
    *("singleValuedRelations", "opposedRelations", "endingRules", "linkTypes"),
    *("usuallySingleRelations", "looseEntityTypes"),
)
# Cortex Memory's files have these. Its `entityAliases` would turn names into type names.
_IGNORED_KEYS = (
    *("entityAliases", "defaultEntityType", "highValueRelationTypes", "relatedToMaxRatio"),
    *("relatedToMaxAbsolute", "minRelationConfidence", "evidenceSpanRequired", "endpointMentionRequired"),
)
# A file may be older than these built-in types. One that declares such a name gives it its own meaning.
_ADDED_LATER = frozenset(
    {"Pet", "Role", "Thing", "Tech", "works_as", "studies_at", "reports_to", "has_partner", "has_sibling"}
    | {"has_pet", "allergic_to", "follows_diet", "likes", "dislikes", "visited"}
)
_IDENTIFIER = re.compile(r"[^\W\d_]\w{0,63}")
_NOTHING = Vocabulary((), {})
_EMPTY = Schema(_NOTHING, "", _NOTHING, _NOTHING, _NOTHING, {}, frozenset(), frozenset(), (), _NOTHING)


def load_schema(path: Path | None = None) -> Schema:
    built_in = _SchemaFile(bundled("schema", "graph.schema.yaml"), _EMPTY).read()
    return _SchemaFile(path, built_in).read() if path else built_in


class _SchemaFile:
    """Works on YAML's nodes rather than its values, because they know their lines."""

    def __init__(self, path: Path, base: Schema) -> None:
        self._path = path
        self._base = base
        self._sections = self._fields(self._compose(), _KEYS, _IGNORED_KEYS)

    def read(self) -> Schema:
        base = self._base
        events = self._vocabulary("eventTypes", "eventTypeAliases", base.events)
        entities = self._vocabulary("entityTypes", "entityTypeAliases", base.entities, STRUCTURAL_LABELS)
        relations = self._vocabulary("relationTypes", "relationTypeAliases", base.relations, STRUCTURAL_EDGES)
        known = set(relations.names) - self._redeclared("relationTypes")
        inverses = self._aliases("inverseRelationAliases", relations, base.inverses.aliases)
        # Cortex lists `blocked_by` and its like as plain aliases, which would invert the fact.
        backwards = {type_key(alias) for alias in inverses}
        forwards = {
            alias: name for alias, name in relations.aliases.items() if type_key(alias) not in backwards
        }
        default = self._sections.get("defaultEventType")
        return Schema(
            events=events,
            default_event_type=(
                self._known(default, events)
                if default
                else events.find(base.default_event_type) or events.names[0]
            ),
            entities=entities,
            relations=Vocabulary(relations.names, forwards),
            inverses=Vocabulary((), inverses),
            rules=self._rules(relations, entities, known),
            single_valued=self._chosen("singleValuedRelations", relations, base.single_valued & known),
            usually_single=self._chosen(
                "usuallySingleRelations", relations, base.usually_single.intersection(relations.names)
            ),
            loose_types=self._chosen(
                "looseEntityTypes",
                entities,
                base.loose_types.intersection(entities.names) - self._redeclared("entityTypes"),
            ),
            opposed=(
                frozenset(self._pair(node, relations) for node in self._items("opposedRelations"))
                if "opposedRelations" in self._sections
                else frozenset(pair for pair in base.opposed if pair <= known)
            ),
            endings=(
                tuple(self._ending(node, relations) for node in self._items("endingRules"))
                if "endingRules" in self._sections
                else tuple(rule for rule in base.endings if {rule.type, rule.ends} <= known)
            ),
            links=self._vocabulary("linkTypes", "", base.links, STRUCTURAL_EDGES | {"supersedes"}),
        )

    def _redeclared(self, key: str) -> frozenset[str]:
        return _ADDED_LATER if key in self._sections else frozenset()

    def _chosen(self, key: str, types: Vocabulary, inherited: frozenset[str]) -> frozenset[str]:
        if key not in self._sections:
            return inherited
        return frozenset(self._known(node, types) for node in self._items(key))

    def _compose(self) -> Node:
        try:
            text = read_text(self._path)
            # JSON may be indented with tabs, and YAML may not.
            root = yaml.compose(
                text.expandtabs(2) if text.lstrip().startswith("{") else text, yaml.SafeLoader
            )
        except InvalidRequest as error:
            raise StartupError(f"The schema file: {error}") from error
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise StartupError(f"{self._path}, line {line}: {error.problem}") from error
        except (yaml.YAMLError, RecursionError, ValueError) as error:
            raise StartupError(f"{self._path} is not YAML: {error}") from error
        if root is None:
            raise StartupError(f"{self._path}, line 1: the file is empty")
        return root

    def _vocabulary(
        self, key: str, alias_key: str, base: Vocabulary, reserved: frozenset[str] = frozenset()
    ) -> Vocabulary:
        names = []
        for node in self._items(key):
            name = re.sub(r"[ -]+", "_", self._text(node))
            if not _IDENTIFIER.fullmatch(name):
                self._fail(node, f"{name!r} is not a type name: use letters, digits and underscores")
            if type_key(name) in map(type_key, reserved):
                self._fail(node, f"{name} is part of the graph's own structure; choose another name")
            names.append(name if key == "entityTypes" else name.lower())
        taken = set(
            map(
                type_key, self._own_aliases(alias_key, *["inverseRelationAliases"] * (key == "relationTypes"))
            )
        )
        inherited = tuple(
            name for name in base.names if name not in _ADDED_LATER or type_key(name) not in taken
        )
        bare = Vocabulary(tuple(dict.fromkeys(names)) or inherited, {})
        return Vocabulary(bare.names, self._aliases(alias_key, bare, base.aliases))

    def _own_aliases(self, *keys: str) -> Iterator[str]:
        for key in self._sections.keys() & keys:
            for left, right in self._pairs(self._sections[key]):
                yield from map(self._text, right.value if isinstance(right, SequenceNode) else [left])

    def _aliases(self, key: str, types: Vocabulary, inherited: Mapping[str, str]) -> dict[str, str]:
        """Reads `type: [alias, alias]`, and also Cortex's `alias: type`."""
        aliases = {alias: name for alias, name in inherited.items() if name in types.names}
        for left, right in self._pairs(self._sections[key]) if key in self._sections else ():
            if isinstance(right, SequenceNode):
                aliases |= dict.fromkeys(map(self._text, right.value), self._known(left, types))
            else:
                aliases[self._text(left)] = self._known(right, types)
        return aliases

    def _rules(self, relations: Vocabulary, entities: Vocabulary, known: set[str]) -> dict[str, RelationRule]:
        if "relationRules" not in self._sections:
            # A built-in rule knows nothing of the file's own entity types, and would shut them out.
            fits = set(entities.names) <= set(self._base.entities.names) - self._redeclared("entityTypes")
            return {name: rule for name, rule in self._base.rules.items() if fits and name in known}
        rules = {}
        for node in self._items("relationRules"):
            fields = self._fields(node, ("type", "fromTypes", "toTypes", "allowSelfLoop"), required=1)
            sources, targets = (
                tuple(self._known(item, entities) for item in self._list(fields.get(end)))
                for end in ("fromTypes", "toTypes")
            )
            loop = "allowSelfLoop" in fields and self._flag(fields["allowSelfLoop"])
            rules[self._known(fields["type"], relations)] = RelationRule(sources, targets, loop)
        return rules

    def _pair(self, node: Node, relations: Vocabulary) -> frozenset[str]:
        pair = frozenset(self._known(item, relations) for item in self._list(node))
        if len(pair) != 2:
            self._fail(node, "expected two different relation types")
        return pair

    def _ending(self, node: Node, relations: Vocabulary) -> EndingRule:
        fields = self._fields(node, ("type", "ends", "of"), required=3)
        of = self._known(fields["of"], Vocabulary(("source", "target"), {}))
        return EndingRule(
            self._known(fields["type"], relations),
            self._known(fields["ends"], relations),
            "source" if of == "source" else "target",
        )

    def _fields(
        self, node: Node, keys: tuple[str, ...], ignored: tuple[str, ...] = (), required: int = 0
    ) -> dict[str, Node]:
        """A mapping's values by key. The first `required` keys must be there."""
        spellings = Vocabulary(keys + ignored, {})
        fields: dict[str, Node] = {}
        for left, value in self._pairs(node):
            key = spellings.find(self._text(left))
            if key is None:
                self._fail(left, f"unknown key {left.value!r}; the keys are {', '.join(keys)}")
            if key in fields:
                self._fail(left, f"{key} appears twice")
            if not value.tag.endswith(":null"):
                fields[key] = value
        for key in keys[:required]:
            if key not in fields:
                self._fail(node, f"{key} is missing")
        return fields

    def _items(self, key: str) -> list[Node]:
        return self._list(self._sections.get(key))

    def _list(self, node: Node | None) -> list[Node]:
        if node is not None and not isinstance(node, SequenceNode):
            self._fail(node, "expected a list")
        return list(node.value) if node else []

    def _pairs(self, node: Node) -> Iterator[tuple[Node, Node]]:
        if not isinstance(node, MappingNode):
            self._fail(node, "expected keys with values")
        yield from node.value

    def _text(self, node: Node) -> str:
        if not isinstance(node, ScalarNode) or not node.value.strip():
            self._fail(node, "expected a name")
        return str(node.value).strip()

    def _flag(self, node: Node) -> bool:
        spellings = Vocabulary(("true", "false"), {"yes": "true", "no": "false"})
        return self._known(node, spellings) == "true"

    def _known(self, node: Node, types: Vocabulary) -> str:
        return types.find(self._text(node)) or self._fail(node, f"{node.value!r} is not one of {types}")

    def _fail(self, node: Node, cause: str) -> NoReturn:
        raise StartupError(f"{self._path}, line {node.start_mark.line + 1}: {cause}")

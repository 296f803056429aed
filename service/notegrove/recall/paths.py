"""Graph queries: an entity's neighbours, and a shortest path between two."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from difflib import SequenceMatcher

from notegrove.contract.errors import InvalidRequest, ModelRefused, ModelUnavailable
from notegrove.contract.graph import CO_OCCURRENCE, Direction, GraphQuery, GraphReply
from notegrove.contract.notes import Mention
from notegrove.contract.times import HORIZON
from notegrove.domain.schema import type_key
from notegrove.graph import entities, paths
from notegrove.graph.database import Reader
from notegrove.graph.paths import Lens, Step
from notegrove.language.text import name_key
from notegrove.runtime.tenant import Tenant

SUGGESTIONS = 5
# The most edges that the search for a path looks at in one hop.
PATH_HOP_EDGES = 20_000


@dataclass
class Neighbourhood:
    limit: int
    steps: dict[tuple[str, str, str], Step] = field(default_factory=dict)
    truncated: bool = False

    def add(self, steps: Iterable[Step]) -> None:
        for step in steps:
            fact = step.edge.source, step.edge.type, step.edge.target
            if fact in self.steps:
                continue
            if len(self.steps) == self.limit:
                self.truncated = True
                return
            self.steps[fact] = step


async def query_graph(tenant: Tenant, query: GraphQuery) -> GraphReply:
    reader = tenant.reader
    relations = [name for name in query.rel if type_key(name) != type_key(CO_OCCURRENCE)]
    shared_notes_asked = len(relations) < len(query.rel)
    lens = await make_lens(tenant, reader, relations if query.rel else None, query.dir, query.as_of)
    start, goal = await entities.standing_for(reader, query.entity, query.path_to or query.entity)
    if start is None:
        return GraphReply(suggestions=await nearest_names(tenant, reader, query.entity))

    around = await neighbourhood(reader, [start.key], lens, query.depth, query.limit)
    if shared_notes_asked or not (query.rel or query.path_to or query.dir != "both" or around.truncated):
        around.add(
            await paths.co_occurring(
                reader, start, query.as_of or HORIZON, shared_notes_asked, query.limit + 1
            )
        )
    reply = GraphReply(edges=[step.edge for step in around.steps.values()], truncated=around.truncated)
    nodes = {start.name: Mention(name=start.name, type=start.type)}
    nodes |= {step.node.name: step.node for step in around.steps.values()}
    if query.path_to and goal:
        route, cut_short = await _shortest_path(reader, start.key, goal.key, lens, query.max_depth)
        reply.path, reply.truncated = [step.edge for step in route], reply.truncated or cut_short
        nodes |= {step.node.name: step.node for step in route}
        if route:
            nodes[goal.name] = Mention(name=goal.name, type=goal.type)
    elif query.path_to:
        reply.suggestions = await nearest_names(tenant, reader, query.path_to)
    reply.nodes = list(nodes.values())
    return reply


async def make_lens(
    tenant: Tenant, reader: Reader, relations: list[str] | None, direction: Direction, as_of: datetime | None
) -> Lens:
    """`relations` of None allows every type. An inverse alias turns the direction round."""
    wanted = [(name, False) for name in await paths.relation_types(reader)] if relations is None else []
    for name in relations or ():
        found = tenant.schema.relation(name)
        if found is None:
            raise InvalidRequest(f"rel: {name!r} is not one of {tenant.schema.relations}, {CO_OCCURRENCE}")
        wanted.append(found)

    def heading(way: Direction) -> tuple[str, ...]:
        return tuple(name for name, inverse in wanted if direction == "both" or (direction == way) != inverse)

    return Lens(
        heading("outgoing"), heading("incoming"), as_of or tenant.engine.clock(), present=as_of is None
    )


async def neighbourhood(reader: Reader, keys: list[str], lens: Lens, depth: int, limit: int) -> Neighbourhood:
    around = Neighbourhood(limit)
    seen, frontier = set(keys), keys
    for _ in range(depth):
        # An edge comes back once from each of its ends, so those in hand may all come again.
        room = limit + 1 + (len(around.steps) + limit if len(frontier) > 1 or around.steps else 0)
        steps = await paths.hop(reader, frontier, lens, room)
        around.add(steps)
        frontier = list(dict.fromkeys(step.far for step in steps if step.far not in seen))
        seen.update(frontier)
        if around.truncated or not frontier:
            break
    return around


@dataclass
class _Side:
    """One end of a search that works from both."""

    lens: Lens
    routes: dict[str, list[Step]]
    frontier: list[str]
    degree: int = 0


async def _shortest_path(
    reader: Reader, start: str, goal: str, lens: Lens, hops: int
) -> tuple[list[Step], bool]:
    forward, backward = _Side(lens, {start: []}, [start]), _Side(lens.reversed(), {goal: []}, [goal])
    cut_short = False
    for _ in range(hops if start != goal else 0):
        # The side with fewer edges moves, which keeps hubs out of the search for as long as possible.
        side, other = (forward, backward) if forward.degree < backward.degree else (backward, forward)
        steps = await paths.hop(reader, side.frontier, side.lens, PATH_HOP_EDGES)
        cut_short |= len(steps) == PATH_HOP_EDGES
        side.frontier, side.degree = [], 0
        for step in steps:
            if step.far not in side.routes:
                side.routes[step.far] = [*side.routes[step.near], step]
                side.frontier.append(step.far)
                side.degree += step.degree
        if meetings := [key for key in side.frontier if key in other.routes]:
            meeting = min(meetings, key=lambda key: len(other.routes[key]))
            return forward.routes[meeting] + backward.routes[meeting][::-1], False
        if not side.frontier:
            break
    return [], cut_short


async def nearest_names(tenant: Tenant, reader: Reader, name: str) -> list[str]:
    """Near in meaning or in spelling."""
    space = tenant.space
    cosines: dict[str, float] = {}
    with suppress(ModelUnavailable, ModelRefused):
        cosines = await entities.nearest(
            reader, space.record.slot, await space.embed_query(name), 10 * SUGGESTIONS
        )

    def nearness(other: str) -> float:
        return (
            space.record.scale.of(cosines[other])
            + 2 * SequenceMatcher(None, name_key(name), name_key(other)).ratio()
        )

    return sorted(cosines, key=nearness, reverse=True)[:SUGGESTIONS]

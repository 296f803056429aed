"""Hits, answers, context and graphs as people read them."""

from rich.console import Console
from rich.text import Text

from notegrove.cli.terminal import block, plain, remark
from notegrove.contract.base import DEFAULT_NAMESPACE
from notegrove.contract.graph import CO_OCCURRENCE, Edge, GraphReply
from notegrove.contract.profile import Profile
from notegrove.contract.search import Answer, Context, Explanation, Hit, SearchReply

SHOWN_CHARACTERS = 600
SHOWN_NOTE_IDS = 3


def show_hits(reply: SearchReply, namespace: str) -> None:
    for rank, hit in enumerate(reply.hits, start=1):
        print_line((f"{rank:>2}. ", "bold"), (shortened(hit.excerpt or hit.content, SHOWN_CHARACTERS), ""))
        print_line((f"    {_details(hit)}", "dim"))
        if hit.explain:
            print_line((f"    {_explained(hit.explain)}", "cyan"))
    _skipped(reply.degraded)
    if not reply.hits:
        nothing_found(namespace)


def show_answer(reply: Answer, namespace: str) -> None:
    print_line((reply.answer, ""))
    if reply.note_ids:
        print_line((f"from {', '.join(reply.note_ids)}", "dim"))
    _skipped(reply.degraded)
    if reply.abstained:
        hint_at_namespace(namespace)


def show_context(reply: Context, namespace: str) -> None:
    if reply.text:
        print(block(reply.text))
    else:
        nothing_found(namespace)
    _skipped(reply.degraded)


def show_profile(reply: Profile, subject: str | None, namespace: str) -> None:
    if reply.text:
        print(block(reply.text))
    if subject and not reply.subject:
        _unknown(subject, [])
    elif not reply.text:
        remark("No facts or pinned rules found.")
    if not reply.text:
        hint_at_namespace(namespace)


def show_graph(reply: GraphReply, entity: str, goal: str | None, namespace: str) -> None:
    if not reply.nodes:
        _unknown(entity, reply.suggestions)
        hint_at_namespace(namespace)
    elif goal is None:
        _neighbours(reply)
    elif reply.path:
        for edge in reply.path:
            _edge(edge)
    elif reply.suggestions:
        _unknown(goal, reply.suggestions)
    else:
        remark(f"No path from {entity} to {goal}. A larger --max-depth looks further.")
    if reply.truncated:
        remark("There is more than is shown. Narrow it with --rel or --dir.")


def nothing_found(namespace: str) -> None:
    remark("No notes found.")
    hint_at_namespace(namespace)


def hint_at_namespace(namespace: str) -> None:
    if namespace == DEFAULT_NAMESPACE:
        remark("This is the default namespace. Choose another with --namespace, such as --namespace demo.")


def _skipped(stages: list[str]) -> None:
    if stages:
        remark(f"Skipped: {', '.join(stages)}.")


def _neighbours(reply: GraphReply) -> None:
    start = reply.nodes[0]
    print_line((start.name, "bold"), (f" ({start.type})" if start.type else "", "dim"))
    for edge in reply.edges:
        if edge.type != CO_OCCURRENCE:
            _edge(edge, "  ")
    shared = [edge for edge in reply.edges if edge.type == CO_OCCURRENCE]
    if names := [edge.target if edge.source == start.name else edge.source for edge in shared]:
        print_line(("  mentioned with: ", "dim"), (", ".join(names), ""))
    if not reply.edges:
        remark("No facts found.")


def _edge(edge: Edge, indent: str = "") -> None:
    start = edge.valid_from.date()
    held = f"{start} to {edge.valid_to.date()}" if edge.valid_to else f"since {start}"
    more = len(edge.note_ids) - SHOWN_NOTE_IDS
    notes = ", ".join(edge.note_ids[:SHOWN_NOTE_IDS]) + (f" and {more} more" if more > 0 else "")
    print_line(
        (indent + edge.source, ""),
        (f" -{edge.type}-> ", "cyan"),
        (edge.target, ""),
        (f"  ({held}; {notes})", "dim"),
    )
    if edge.quote:
        print_line((f"{indent}  {read_from(edge.quote, edge.reader, edge.confidence)}", "dim"))


def read_from(quote: str | None, reader: str | None, confidence: float | None) -> str:
    sure = "" if confidence is None else f", {confidence:.0%} sure"
    return f"“{' '.join((quote or '').split())}” read by {reader or 'a model'}{sure}"


def _unknown(name: str, suggestions: list[str]) -> None:
    nearest = f" Nearest names: {', '.join(suggestions)}." if suggestions else ""
    remark(f'No entity is called "{name}".{nearest}')


def _details(hit: Hit) -> str:
    replaced = f"superseded by {hit.superseded_by}" if hit.superseded_by else hit.outdated
    parts = (str(hit.time.date()), hit.speaker, hit.type or hit.layer, hit.id, replaced)
    return " · ".join([*filter(None, parts), f"score {hit.score:.2f}"])


def _explained(explanation: Explanation) -> str:
    signals = ", ".join(f"{name} {value:+.2f}" for name, value in explanation.signals.items() if value)
    text = f"{signals}; found by {', '.join(explanation.found_by)}"
    return f"{text}; via {' > '.join(explanation.path)}" if "graph" in explanation.found_by else text


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most] + "…"


def styled(*parts: tuple[str, str]) -> Text:
    """Takes texts with their styles. A `Text` is never read as markup."""
    return Text.assemble(*((plain(text), style) for text, style in parts))


def print_line(*parts: tuple[str, str]) -> None:
    Console(soft_wrap=True).print(styled(*parts))

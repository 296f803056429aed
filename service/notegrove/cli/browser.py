"""Opens Neo4j Browser on one of the queries of cypher/browser/."""

import sys
import webbrowser
from dataclasses import asdict, dataclass
from urllib.parse import quote, urlencode, urlsplit

from notegrove.bundled import bundled
from notegrove.cli.terminal import plain, print_json, remark
from notegrove.config.settings import Settings
from notegrove.contract.base import DEFAULT_NAMESPACE
from notegrove.contract.errors import InvalidRequest, NotFound, Unavailable
from notegrove.local.login import read_login

# Aura serves no Browser of its own.
HOSTED_BROWSER = "https://browser.neo4j.io/"


@dataclass(frozen=True)
class Visit:
    url: str
    user: str
    password: str | None
    """Only a generated one. Whoever configured a password knows it."""
    query: str


def prepared_queries() -> dict[str, str]:
    paths = sorted(bundled("cypher", "browser").glob("*.cypher"))
    return {path.stem: path.read_text(encoding="utf-8").strip() for path in paths}


def list_queries(as_json: bool) -> None:
    shows = {name: text.splitlines()[0].removeprefix("// ") for name, text in prepared_queries().items()}
    if as_json:
        print_json(shows)
    else:
        print("\n".join(f"{name:<14}{line}" for name, line in shows.items()))


def open_browser(settings: Settings, name: str, namespace: str, launch: bool, as_json: bool) -> None:
    visit = plan_visit(settings, runnable(name, namespace))
    if as_json:
        print_json(asdict(visit))
    else:
        print(f"Neo4j Browser: {plain(visit.url)}\n\nUser:     {plain(visit.user)}")
        print(f"Password: {visit.password or 'the one in NOTEGROVE_NEO4J_PASSWORD'}\n")
        print("Log in, then press the blue Run button. The service must be running.")
        if settings.neo4j_uri:
            print("Run `:config autoComplete: false` first, or Browser also draws facts that have ended.")
        if namespace == DEFAULT_NAMESPACE:
            remark("This shows the default namespace. For the demo, add --namespace demo.")
    # A text-mode browser waits for its user, who needs the login first.
    sys.stdout.flush()
    if launch and not webbrowser.open(visit.url):
        remark("No web browser could be opened. Open the address yourself.")


def runnable(name: str, namespace: str) -> str:
    """A link cannot set Browser's parameters, so the namespace goes in as a literal."""
    queries = prepared_queries()
    if name not in queries:
        raise NotFound(f"There is no query called {name!r}. Choose one of {', '.join(queries)}.")
    return queries[name].replace("$namespace", _literal(namespace))


def plan_visit(settings: Settings, query: str) -> Visit:
    if settings.neo4j_uri:
        uri, user, password = settings.neo4j_uri, settings.neo4j_user, None
        page = _usual_page(uri)
    elif login := read_login(settings.data_dir):
        uri, user, password, page = login.uri, login.user, login.password, f"{login.http_url}/browser/"
    else:
        raise Unavailable(
            f"No Neo4j has run in {settings.data_dir}. Start `notegrove serve`, or name its --data-dir."
        )
    server = urlsplit(uri)
    fields = {
        "dbms": f"{server.scheme}://{user}@{server.netloc.rpartition('@')[2]}",
        **({"db": settings.neo4j_database} if settings.neo4j_database else {}),
        "cmd": "edit",
        "arg": query,
    }
    return Visit(f"{page}?{urlencode(fields, quote_via=quote)}", user, password, query)


def _usual_page(uri: str) -> str:
    """A Bolt address does not tell the HTTP port, so this takes Neo4j's default."""
    try:
        server = urlsplit(uri)
    except ValueError:
        server = None
    if not server or not (host := server.hostname):
        raise InvalidRequest("NOTEGROVE_NEO4J_URI must be an address such as neo4j://localhost:7687.")
    if host.endswith(".neo4j.io"):
        return HOSTED_BROWSER
    host = f"[{host}]" if ":" in host else host
    return f"https://{host}:7473/browser/" if "+s" in server.scheme else f"http://{host}:7474/browser/"


def _literal(text: str) -> str:
    """Cypher expands \\uXXXX before it reads strings, so a backslash is spelt that way to stay one."""
    if not text.isprintable():
        raise InvalidRequest("Browser cannot be opened on a namespace with control characters in its name.")
    return "'" + text.replace("\\", "\\u005C\\u005C").replace("'", "\\'") + "'"

"""The connection to Neo4j: reads, locked write transactions, and what its failures mean."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from copy import copy
from datetime import UTC, datetime
from typing import Any, Protocol, Self, TypeVar, overload
from weakref import WeakValueDictionary

import neo4j
import neo4j.exceptions as failures
import neo4j.time
import numpy as np
from neo4j.vector import Vector
from numpy.typing import NDArray

from notegrove.contract.errors import NotFound, StartupError, Unavailable
from notegrove.contract.times import Clock
from notegrove.graph.failures import read_erased, translated_failures
from notegrove.graph.holes import Vanished
from notegrove.graph.queries import query_text, store_format
from notegrove.graph.routing import Sessions
from notegrove.graph.watchdog import Watchdog

Row = dict[str, Any]
Result = TypeVar("Result")

CONNECT_SECONDS = 4
RETRY_SECONDS = 2
REREADS = 8
DEFINE_PAUSES = (0.2, 1, 3)
# A process that freezes while it holds a namespace's lock loses it after this long.
LONGEST_WRITE_SECONDS = 300
# Above the most requests and workers that a process can have, so that the watchdog always gets one.
MOST_CONNECTIONS = 1000
# The open end of a range of strings.
LAST_STRING = "\U0010ffff" * 2


class Reader(Protocol):
    """A namespace to run named queries in: on its own, or inside a transaction."""

    @property
    def namespace(self) -> str: ...

    async def rows(self, name: str, /, **parameters: Any) -> list[Row]: ...

    async def read(self, name: str, parse: Callable[[list[Row]], Result], /, **parameters: Any) -> Result:
        """Runs the query again if `parse` raises `Vanished`, which cannot happen under the lock."""


class Transaction:
    """A write transaction that holds its namespace's lock."""

    def __init__(
        self,
        driver_transaction: neo4j.AsyncManagedTransaction,
        namespace: str,
        now: datetime,
        slot: str | None,
    ) -> None:
        self._transaction = driver_transaction
        self.namespace = namespace
        self.now = now
        self._slot = slot
        self.sequence = self.saved_sequence = 0

    async def rows(self, name: str, /, **parameters: Any) -> list[Row]:
        slot = parameters.pop("slot", self._slot)
        parameters = {"namespace": self.namespace, "now": self.now, **parameters}
        result = await self._transaction.run(query_text(name, slot), parameters)
        return [dict(record) async for record in result]

    async def read(self, name: str, parse: Callable[[list[Row]], Result], /, **parameters: Any) -> Result:
        return parse(await self.rows(name, **parameters))

    async def write_all(self, name: str, rows: list[Row], **parameters: Any) -> None:
        """Runs a query for a batch. If it counts what it wrote, a row that matched nothing is an error."""
        if rows:
            for reply in await self.rows(name, rows=rows, **parameters):
                if reply["written"] != len(rows):
                    raise RuntimeError(f"{name} wrote {reply['written']} of {len(rows)} rows")

    def next_sequence(self) -> int:
        self.sequence += 1
        return self.sequence


class Database:
    """On a cluster a namespace is read on the readers, and all else goes to the writer."""

    def __init__(
        self,
        uri: str,
        user: str,
        password: str,
        name: str | None,
        clock: Clock,
        check_room: Callable[[], None] | None = None,
    ) -> None:
        self.uri = uri
        self.user = user
        self._clock = clock
        self._check_room = check_room
        self._slot: str | None = None
        self._embedder_id: str | None = None
        self._watchdog = Watchdog(self._answers)
        # Waiting here, rather than in Neo4j, keeps queued writers from using up the connections.
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        try:
            if not uri.startswith(("bolt", "neo4j")):
                raise ValueError("it must start with bolt or neo4j")
            self._driver = neo4j.AsyncGraphDatabase.driver(
                uri,
                auth=(user, password),
                connection_timeout=CONNECT_SECONDS,
                max_connection_pool_size=MOST_CONNECTIONS,
                max_transaction_retry_time=RETRY_SECONDS,
                initial_retry_delay=0.05,
                # Notifications are logged with the query's text, and cost time.
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (failures.ConfigurationError, ValueError) as error:
            raise StartupError(
                f"NOTEGROVE_NEO4J_URI is not a Neo4j address such as bolt://localhost:7687: {error}"
            ) from error
        self._sessions = Sessions(self._driver, name, is_routed=uri.startswith("neo4j"))

    async def aclose(self) -> None:
        self._watchdog.close()
        await self._driver.close()

    def storing(self, slot: str, embedder_id: str | None) -> Self:
        """The same connection, for writes whose vectors come from this embedder."""
        other = copy(self)
        other._slot, other._embedder_id = slot, embedder_id
        return other

    async def server_version(self) -> str:
        """Connects for the first time, and says which setting is wrong if that fails."""
        try:
            async with asyncio.timeout(2 * CONNECT_SECONDS):
                agent = (await self._driver.get_server_info()).agent
            async with self._sessions.on_the_writer() as session:
                # Fails if the database does not exist. Any version of Cypher can run it.
                await (await session.run("RETURN 1")).consume()
            return agent.partition("/")[2]
        except failures.AuthError as error:
            raise StartupError(
                f"Neo4j at {self.uri} refused the password of the user {self.user}. "
                "Check NOTEGROVE_NEO4J_USER and NOTEGROVE_NEO4J_PASSWORD."
            ) from error
        except failures.ConfigurationError as error:
            raise StartupError(f"The Neo4j at {self.uri} is too old. Upgrade it. ({error})") from error
        except failures.Neo4jError as error:
            raise StartupError(
                f"Neo4j at {self.uri} answered: {error.message} Check NOTEGROVE_NEO4J_DATABASE."
            ) from error
        except (failures.DriverError, OSError, ValueError) as error:
            raise StartupError(
                f"Cannot reach Neo4j at {self.uri}. Check that it runs and that NOTEGROVE_NEO4J_URI names "
                "its Bolt port, or unset that to let notegrove run its own."
            ) from error

    async def catch_up(self) -> None:
        """From now on, reads see every write that any process has acknowledged."""
        if self._sessions.is_routed:
            await self.rows("store.ping")

    def reader(self, namespace: str) -> Reader:
        return _NamespaceReader(self, namespace)

    async def rows(self, name: str, /, slot: str | None = None, **parameters: Any) -> list[Row]:
        """Runs one named query on its own. It must be safe to run twice."""
        return await self.parsed(query_text(name, slot), parameters, list)

    async def parsed(
        self, text: str, parameters: Row, parse: Callable[[list[Row]], Result], only_reads: bool = False
    ) -> Result:
        for _ in range(REREADS):
            with suppress(Vanished):
                return parse(await self.run_text(text, parameters, only_reads))
        raise Vanished

    async def define(self, text: str, **parameters: Any) -> None:
        """Runs a statement of a migration or for an index, which another process may be running this moment."""
        for pause in DEFINE_PAUSES:
            with suppress(failures.Neo4jError, Unavailable):
                await self.run_text(text, parameters)
                return
            await asyncio.sleep(pause)
        await self.run_text(text, parameters)

    async def write_once(self, name: str, /, **parameters: Any) -> list[Row]:
        """For a query outside any namespace that would do harm if it ran twice."""
        async with self._watched():
            return await self._auto_commit(query_text(name), parameters)

    async def stream(self, name: str) -> AsyncGenerator[Row]:
        with translated_failures():
            async with self._sessions.on_the_writer(fetch_size=100) as session:
                async for record in await session.run(query_text(name)):
                    yield dict(record)

    async def run_text(self, text: str, parameters: Row, only_reads: bool = False) -> list[Row]:
        async with self._watched():
            try:
                return await self._auto_commit(text, parameters, only_reads)
            except (failures.ServiceUnavailable, failures.SessionExpired, failures.TransientError):
                # The pool may hold connections to a server that has since restarted.
                return await self._auto_commit(text, parameters, only_reads)
            except failures.Neo4jError as error:
                if not read_erased(error):
                    raise
                raise Vanished from error

    async def _auto_commit(self, text: str, parameters: Row, only_reads: bool = False) -> list[Row]:
        async with self._sessions.on_a_reader() if only_reads else self._sessions.on_the_writer() as session:
            return [dict(record) async for record in await session.run(text, parameters)]

    async def write(
        self,
        namespace: str,
        work: Callable[[Transaction], Awaitable[Result]],
        create: bool = True,
        erasing: bool = False,
    ) -> Result:
        """Runs `work` under the namespace's lock. It may be run again, so it must change nothing else.

        Unless `create` is set, a namespace that has been erased raises `NotFound`, rather than coming back.
        Only `erasing` goes on when the disk is nearly full.
        """

        @neo4j.unit_of_work(timeout=LONGEST_WRITE_SECONDS)
        async def locked(driver_transaction: neo4j.AsyncManagedTransaction) -> Result:
            transaction = Transaction(driver_transaction, namespace, self._clock(), self._slot)
            [lock] = await transaction.rows("store.lock_namespace")
            if not create and not lock["sequence"]:
                raise NotFound(f"there is no namespace {namespace!r}")
            if (lock["format"] or 0) > store_format():
                raise Unavailable("A newer notegrove has upgraded the store. Upgrade this process too.")
            if self._embedder_id and self._embedder_id not in lock["embedders"]:
                raise Unavailable("The store has just moved to another embedder. Try again shortly.")
            transaction.sequence = transaction.saved_sequence = lock["sequence"]
            result = await work(transaction)
            if transaction.sequence != transaction.saved_sequence:
                await transaction.rows("store.advance_sequence", sequence=transaction.sequence)
            return result

        if self._check_room and not erasing:
            self._check_room()
        async with (
            self._watched(),
            self._turns.setdefault(namespace, asyncio.Lock()),
            self._sessions.on_the_writer() as session,
        ):
            return await session.execute_write(locked)

    @asynccontextmanager
    async def _watched(self) -> AsyncIterator[None]:
        with translated_failures():
            async with self._watchdog.watching():
                yield

    async def _answers(self) -> bool:
        # The first try may meet a connection to a server that has since restarted.
        for _ in range(2):
            with suppress(failures.DriverError, failures.Neo4jError, OSError):
                return bool(await self._auto_commit(query_text("store.ping"), {}))
        return False


class _NamespaceReader:
    def __init__(self, database: Database, namespace: str) -> None:
        self._database = database
        self.namespace = namespace

    async def rows(self, name: str, /, **parameters: Any) -> list[Row]:
        return await self.read(name, list, **parameters)

    async def read(self, name: str, parse: Callable[[list[Row]], Result], /, **parameters: Any) -> Result:
        text = query_text(name, parameters.pop("slot", None))
        return await self._database.parsed(
            text, {"namespace": self.namespace, **parameters}, parse, only_reads=True
        )


def packed(vector: NDArray[np.float32] | None) -> Vector | None:
    return None if vector is None else Vector(vector)


@overload
def in_utc(moment: datetime) -> datetime: ...
@overload
def in_utc(moment: None) -> None: ...
def in_utc(moment: datetime | None) -> datetime | None:
    """Neo4j takes equal instants with different offsets to be unequal."""
    return moment and moment.astimezone(UTC)


def native(moment: Any) -> Any:
    """A Python datetime from Neo4j's own type or from its text, which is much faster to receive."""
    if isinstance(moment, str):
        return datetime.fromisoformat(moment)
    return moment.to_native().astimezone(UTC) if isinstance(moment, neo4j.time.DateTime) else moment

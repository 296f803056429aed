"""What goes into neo4j.conf. Keep paths out of it: Neo4j garbles non-ASCII characters there."""

from pathlib import Path

from notegrove.local.ports import LOOPBACK

# An unknown key aborts the start. Braces are filled in by `write_conf`.
SETTINGS = {
    "server.default_listen_address": "{host}",
    "server.bolt.listen_address": "{host}:{bolt_port}",
    "server.bolt.advertised_address": "{host}:{bolt_port}",
    "server.http.listen_address": "{host}:{http_port}",
    "server.http.advertised_address": "{host}:{http_port}",
    # With the default, the driver puts a timer around each of a reply's many small reads.
    "server.bolt.connection_keep_alive_for_requests": "STREAMING",
    # One transaction must not take the heap that all tenants share.
    "db.memory.transaction.max": "{transaction_megabytes}m",
    # By default Neo4j broadcasts on the LAN and reports its use.
    "server.fleet_discovery.enabled": "false",
    "dbms.fleet_manager.enabled": "false",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    # Without this, Browser loads trackers and fonts even with telemetry off.
    "dbms.security.http_static_content_security_policy_header": (
        "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
        "base-uri 'none'; object-src 'none'; frame-ancestors 'none'; "
        "connect-src 'self' ws://{host}:{bolt_port}"
    ),
    # Otherwise Browser adds every edge between the nodes that it draws, ended facts included.
    "browser.post_connect_cmd": "config autoComplete: false",
    "server.http.x_forward.enabled": "false",
    "dbms.security.allow_csv_import_from_file_urls": "false",
    "db.query.default_language": "CYPHER_25",
    # Planning a query takes up to seconds. By default that is done for each mix of its parameters' sizes,
    # and again every ten seconds while a young store's statistics swing.
    "internal.cypher.use_parameter_size": "false",
    "dbms.cypher.min_replan_interval": "2m",
    # A few megabytes of transaction log instead of 250.
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.size": "16m",
    "db.tx_log.rotation.retention_policy": "keep_none",
    # Recovery replays everything since the last checkpoint.
    "db.checkpoint.interval.time": "20s",
    # Otherwise every stop takes ten seconds.
    "internal.dbms.bolt.netty_server_shutdown_quiet_period_duration": "0s",
    # Each commit adds a segment to a vector index, and a search visits them all.
    "internal.dbms.index.vector.standard_merge_factor": "3",
}


def write_conf(home: Path, *, bolt_port: int, http_port: int, page_cache: str | None, heap: str) -> None:
    template = "".join(f"{key}={value}\n" for key, value in SETTINGS.items())
    megabytes = int(heap[:-1]) * (1024 if heap[-1] in "gG" else 1)
    text = template.format(
        transaction_megabytes=megabytes // 2,
        host=LOOPBACK,
        bolt_port=bolt_port,
        http_port=http_port,
    )
    # Unless told, Neo4j allows itself half the memory that the heap leaves, and takes it as the store needs it.
    if page_cache:
        text += f"server.memory.pagecache.size={page_cache}\n"
    path = home / "conf" / "neo4j.conf"
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"# Written anew by notegrove at every start.\n{text}", encoding="utf-8")

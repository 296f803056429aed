"""What /metrics shows. No label names a namespace, so they hold nothing personal and do not grow with tenants."""

from prometheus_client import Counter, Gauge, Histogram

REQUESTS = Counter("notegrove_requests", "Requests answered.", ["method", "route", "status"])
REQUEST_SECONDS = Histogram(
    "notegrove_request_seconds",
    "Time to answer.",
    ["method", "route"],
    buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 1, 2.5, 10, 60),
)
REQUESTS_IN_HAND = Gauge("notegrove_requests_in_hand", "Requests being answered.")
DEGRADED = Counter("notegrove_degraded", "Searches that skipped a stage.", ["stage"])
JOBS = Counter("notegrove_jobs", "Attempts at jobs by this process.", ["kind", "outcome"])
NEO4J_UP = Gauge("notegrove_neo4j_up", "Whether Neo4j answered this scrape.")
STORED = Gauge(
    "notegrove_stored", "What the whole store holds. Jobs are those that wait, run or failed.", ["kind"]
)

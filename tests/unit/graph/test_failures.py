"""Only a hosted plan or the Enterprise edition raises these."""

import pytest
from neo4j.exceptions import Neo4jError

from notegrove.contract.errors import NotegroveError
from notegrove.graph.failures import translated_failures


@pytest.mark.parametrize(
    ("code", "status", "cause"),
    [
        ("Neo.ClientError.Transaction.TransactionHookFailed", 507, "limit of 200000 nodes"),
        ("Neo.ClientError.Security.Forbidden", 503, "NOTEGROVE_NEO4J_USER"),
        ("Neo.ClientError.Security.Unauthorized", 503, "NOTEGROVE_NEO4J_PASSWORD"),
    ],
)
def test_a_lasting_failure_names_its_cause(code, status, cause):
    with pytest.raises(NotegroveError, match=cause) as raised, translated_failures():
        raise Neo4jError._hydrate_neo4j(
            code=code, message="You have exceeded the logical size limit of 200000 nodes"
        )
    assert raised.value.status == status

// The audit log. An entry holds ids and counts, never users' text.

// name: record
UNWIND $rows AS row
CREATE (m:Mutation {namespace: $namespace, at: $now}) SET m += row

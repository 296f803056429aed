// The queue. A job is due when its `run_at` has passed: for a running job that is the end of its lease,
// and a failed job has none. All changes happen under the namespace's lock, so none is claimed twice.

// Queueing a job again takes its lease away, so a worker that is busy with the old state cannot finish it.
// name: enqueue
UNWIND $rows AS row
MERGE (j:Job {namespace: $namespace, id: row.id})
SET j += row, j.state = 'pending', j.attempts = 0, j.postponed = 0, j.lease = null, j.error = null

// name: next_namespace
MATCH (j:Job {lane: $lane}) USING INDEX SEEK j:Job(lane, namespace, run_at)
WHERE j.namespace > $after AND j.run_at <= $now
RETURN j.namespace AS namespace ORDER BY j.lane, j.namespace LIMIT 1

// name: claim
MATCH (j:Job {lane: $lane, namespace: $namespace}) USING INDEX SEEK j:Job(lane, namespace, run_at)
WHERE j.run_at <= $soon AND (j.run_at <= $now OR (j.state = 'pending' AND j.error IS NULL))
WITH j ORDER BY j.lane, j.namespace, j.run_at LIMIT $limit
WITH collect(j) AS next WHERE next[0].run_at <= $now
UNWIND CASE WHEN next[0].kind IN $batched THEN [j IN next WHERE j.kind = next[0].kind] ELSE next[..1] END AS j
SET j.state = 'running', j.lease = $lease, j.run_at = $expires, j.attempts = j.attempts + 1
RETURN j{.id, .kind, .subject, .lease, .attempts, .postponed} AS job

// name: hasten
MATCH (j:Job {lane: 'model', namespace: $namespace}) USING INDEX SEEK j:Job(lane, namespace, run_at)
WHERE j.run_at > $now AND j.kind = 'describe' AND j.state = 'pending' AND j.error IS NULL
WITH j ORDER BY j.lane, j.namespace, j.run_at
WITH collect(j) AS waiting
UNWIND waiting[..size(waiting) / $window * $window] AS j
SET j.run_at = j.run_at - $wait

// name: change_held
UNWIND $rows AS row
MATCH (j:Job {namespace: $namespace, id: row.id}) WHERE j.lease = row.lease
SET j += row.changes

// name: finish
UNWIND $rows AS row
MATCH (j:Job {namespace: $namespace, id: row.id}) WHERE j.lease = row.lease
DELETE j
RETURN row.id AS id

// name: cancel
UNWIND $ids AS id
MATCH (j:Job {namespace: $namespace, id: id}) DELETE j

// It takes no lock, so a job may finish while it is read, and then has no properties.
// name: page
MATCH (j:Job {namespace: $namespace}) WHERE j.id > $after AND ($state IS NULL OR j.state = $state)
WITH j{.id, .kind, .subject, status: j.state, .attempts, .error, .run_at} AS job ORDER BY j.namespace, j.id LIMIT $limit
WHERE none(key IN ['id', 'kind', 'subject', 'status', 'attempts'] WHERE job[key] IS NULL)
RETURN job

// name: retry
MATCH (j:Job {namespace: $namespace})
WHERE j.id IS NOT NULL AND j.state <> 'running' AND j.error IS NOT NULL AND ($ids IS NULL OR j.id IN $ids)
SET j.state = 'pending', j.attempts = 0, j.postponed = 0, j.run_at = $now
RETURN count(j) AS jobs

// Once the reader's model is there, what failed for want of it runs again. No worker touches a failed job.
// name: revive_reading
MATCH (j:Job) USING INDEX j:Job(namespace, id)
WHERE j.namespace IS NOT NULL AND j.id STARTS WITH 'read:' AND j.state = 'failed'
CALL (j) { SET j.state = 'pending', j.attempts = 0, j.run_at = $now }

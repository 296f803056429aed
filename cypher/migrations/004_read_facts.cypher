// Claims gain a stance, which a process of format 3 would not know: it would take an ending for a fact.
MATCH (n:Note)-[:STATES]->(c:Claim {generated: true}) WHERE c.reader IS NULL
SET c.reader = coalesce(n.generated_by, 'llm'), n.read_by = coalesce(n.generated_by, 'llm');

// One job now describes, links and evolves.
MATCH (old:Job {lane: 'model'}) WHERE old.kind IN ['link', 'evolve']
MERGE (j:Job {namespace: old.namespace, id: 'describe:' + old.subject})
ON CREATE SET j += old{.subject, .lane}, j.kind = 'describe', j.state = 'pending', j.attempts = 0, j.postponed = 0,
  j.run_at = datetime()
DELETE old;

// Erasing could leave two values that no export takes: a rule's blank type, and a time in the year 1.
MATCH (n:Note) WHERE '' IN n.dismissed
SET n.dismissed = [type IN n.dismissed | CASE type WHEN '' THEN 'rule' ELSE type END];
MATCH (s:Session) WHERE s.active_at < datetime('1970-01-01T00:00Z') SET s.active_at = datetime('1970-01-01T00:00Z');

// Embedding has a lane of its own.
MATCH (j:Job {lane: 'model'}) WHERE j.kind = 'embed' SET j.lane = 'embed';

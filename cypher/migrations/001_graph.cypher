// Constraints and indexes. Their number never grows with the number of namespaces.

CREATE CONSTRAINT store_name IF NOT EXISTS FOR (s:Store) REQUIRE s.name IS UNIQUE;
CREATE CONSTRAINT namespace_name IF NOT EXISTS FOR (n:Namespace) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT api_key_id IF NOT EXISTS FOR (k:ApiKey) REQUIRE k.id IS UNIQUE;
CREATE CONSTRAINT api_key_hash IF NOT EXISTS FOR (k:ApiKey) REQUIRE k.hash IS UNIQUE;
CREATE CONSTRAINT session_name IF NOT EXISTS FOR (s:Session) REQUIRE (s.namespace, s.name) IS UNIQUE;
CREATE INDEX session_activity IF NOT EXISTS FOR (s:Session) ON (s.active_at);
CREATE CONSTRAINT source_name IF NOT EXISTS FOR (s:Source) REQUIRE (s.namespace, s.name) IS UNIQUE;

CREATE CONSTRAINT note_id IF NOT EXISTS FOR (n:Note) REQUIRE (n.namespace, n.id) IS UNIQUE;
CREATE CONSTRAINT note_key IF NOT EXISTS FOR (n:Note) REQUIRE (n.namespace, n.key) IS UNIQUE;
CREATE INDEX note_time IF NOT EXISTS FOR (n:Note) ON (n.namespace, n.time);
CREATE INDEX note_turn IF NOT EXISTS FOR (n:Note) ON (n.namespace, n.session, n.position);
CREATE INDEX note_arrival IF NOT EXISTS FOR (n:Note) ON (n.namespace, n.layer, n.sequence);

// Both hold tokens that the service made, so that one analysis serves every language.
CREATE FULLTEXT INDEX note_text IF NOT EXISTS FOR (n:Note|Passage) ON EACH [n.scope, n.terms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};
CREATE FULLTEXT INDEX note_signature IF NOT EXISTS FOR (n:Note) ON EACH [n.signatures]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};

CREATE CONSTRAINT entity_key IF NOT EXISTS FOR (e:Entity) REQUIRE (e.namespace, e.key) IS UNIQUE;
CREATE CONSTRAINT claim_id IF NOT EXISTS FOR (c:Claim) REQUIRE (c.namespace, c.id) IS UNIQUE;
CREATE INDEX claim_conflict IF NOT EXISTS FOR (c:Claim) ON (c.namespace, c.conflict);

CREATE CONSTRAINT job_id IF NOT EXISTS FOR (j:Job) REQUIRE (j.namespace, j.id) IS UNIQUE;
CREATE INDEX job_due IF NOT EXISTS FOR (j:Job) ON (j.lane, j.namespace, j.run_at);
CREATE INDEX mutation_order IF NOT EXISTS FOR (m:Mutation) ON (m.namespace, m.sequence);

CREATE INDEX note_expiry IF NOT EXISTS FOR (n:Note) ON (n.expires_at);

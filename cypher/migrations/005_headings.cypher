// Search goes from a name in one note to the notes that it heads. Reindexing gives stored notes their heading.
CREATE INDEX note_heading IF NOT EXISTS FOR (n:Note) ON (n.namespace, n.heading);

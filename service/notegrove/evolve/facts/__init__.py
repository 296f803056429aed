"""Facts from plain text: who a reader's proposals are about, and how they enter the graph."""

// The card of a note with large attributes holds only what ranking reads. Earlier cards stay as they are, but
// a process of format 1 would build hits with missing fields from the new ones.

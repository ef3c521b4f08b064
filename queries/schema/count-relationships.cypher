// How many relationships of a type lie between two labels, either of which may be left open.
MATCH (@source_labels)-[r:@type]->(@target_labels)
RETURN count(r) AS count

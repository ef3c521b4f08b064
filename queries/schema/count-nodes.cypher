// How many nodes have a label.
MATCH (n@labels)
RETURN count(n) AS count

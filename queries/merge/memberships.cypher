// The relationships into some communities that netcd made, and that nobody has added to.
MATCH (a)-[r:@type]->(c@labels)
WHERE c.id IN $ids AND keys(r) = ['_netcd'] AND NOT a@labels
RETURN id(a) AS id, coalesce(labels(a)[0], '') AS label, elementId(a) AS element,
       toString(c.id) AS community

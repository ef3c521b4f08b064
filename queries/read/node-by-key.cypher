// The node of a label that has a key. Someone else's graph may hold keys as numbers.
MATCH (n@labels)
WHERE n.@key_property IN [$key, toInteger($key)] AND toString(n.@key_property) = $key
RETURN n

// The lowest or highest id among the relationships of a type. The index of types is in that order.
MATCH ()-[r:@type]->()
WITH r ORDER BY r @direction LIMIT 1
RETURN id(r) AS id

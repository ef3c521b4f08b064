// Delete relationships that netcd made, by id.
UNWIND $ids AS link
MATCH ()-[r]->()
WHERE id(r) = link AND type(r) = $type AND r._netcd IS NOT NULL
DELETE r
RETURN count(*) AS count

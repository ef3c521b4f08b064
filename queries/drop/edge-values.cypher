// The relationships of a type whose property is still a run's: they lie between nodes of its
// labels, are no younger than it, were not spared, and lie within no later run's labels.
MATCH (a)-[r:@type]->(b)
WHERE r.@name IS NOT NULL AND coalesce(r._netcd, 0) < $run AND NOT id(r) IN $spared
WITH r, [n IN [a, b] | CASE labels(n) WHEN [] THEN [''] ELSE labels(n) END] AS ends
WHERE all(has IN ends WHERE any(label IN has WHERE label IN $scope))
  AND none(scope IN $taken WHERE all(has IN ends WHERE any(label IN has WHERE label IN scope)))
WITH r AS holder, type(r) AS place
@action

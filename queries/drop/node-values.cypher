// The nodes of a label whose property is still a run's: no later run has stored it under one of
// their labels, and the run did not spare it. Each is met once, under the first label in scope.
MATCH (n@labels)
WHERE n.@name IS NOT NULL AND NOT id(n) IN $spared
WITH n, CASE labels(n) WHEN [] THEN [''] ELSE labels(n) END AS has
WHERE $label IN has AND none(label IN has WHERE label IN $taken)
WITH n AS holder, coalesce([label IN $spaces WHERE label IN has][0], $label) AS place
@action

// The papers that are cited together with a paper, the most often first.
// $node (node): The paper.
// $type (types) = null: The type of the edges from citing to cited.
// $limit (count) = 100: How many at most.
MATCH (paper)<-[cites]-(citing:!(@hidden))-[also]->(other:!(@hidden))
WHERE elementId(paper) = $node AND other <> paper
  AND type(cites) IN $type AND type(also) = type(cites)
  AND any(label IN labels(citing) WHERE label IN labels(paper))
RETURN other AS node, count(DISTINCT citing) AS citing
ORDER BY citing DESC, node.id
LIMIT $limit

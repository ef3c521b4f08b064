// The papers that share references with a paper, the most shared first.
// $node (node): The paper.
// $type (types) = null: The type of the edges from citing to cited.
// $limit (count) = 100: How many at most.
MATCH (paper)-[cites]->(cited:!(@hidden))<-[also]-(other:!(@hidden))
WHERE elementId(paper) = $node AND other <> paper
  AND type(cites) IN $type AND type(also) = type(cites)
  AND any(label IN labels(cited) WHERE label IN labels(paper))
RETURN other AS node, count(DISTINCT cited) AS references
ORDER BY references DESC, node.id
LIMIT $limit

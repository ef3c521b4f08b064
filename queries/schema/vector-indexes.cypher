// Every index by name, and the settings of those over vectors on nodes.
SHOW INDEXES YIELD name, type, entityType, labelsOrTypes, properties, options, state
RETURN name,
       type = 'VECTOR' AND entityType = 'NODE' AS on_vectors,
       labelsOrTypes[0] AS label,
       properties[0] AS property,
       options.indexConfig['vector.dimensions'] AS dimensions,
       toLower(options.indexConfig['vector.similarity_function']) AS similarity,
       state = 'FAILED' AS failed

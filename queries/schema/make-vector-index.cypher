// Index the vectors in a property. Without quantization, its scores are those of the stored values.
CREATE VECTOR INDEX @name IF NOT EXISTS FOR (n@labels) ON n.@property
OPTIONS {indexConfig: {
  `vector.dimensions`: $dimensions,
  `vector.similarity_function`: $similarity,
  `vector.quantization.enabled`: false
}}

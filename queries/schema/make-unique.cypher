// Let a property identify the nodes of a label.
CREATE CONSTRAINT IF NOT EXISTS FOR (n@labels) REQUIRE n.@property IS UNIQUE

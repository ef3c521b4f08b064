"""Files that hold a whole graph, to node and edge tables. Each module has a `read`."""

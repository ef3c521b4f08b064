// The network's structure. Nodes and edges are numbers, which index typed arrays.

const greatest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

netcd.explorer.Graph = class {
  constructor({ x, y, counts, targets, weights, directed, names, noun, members }, ids) {
    Object.assign(this, { x, y, targets, weights, directed, names, noun, members, ids });
    this.count = x.length;
    this.width = greatest(x);
    this.height = greatest(y);
    this.heaviest = weights ? greatest(weights) || 1 : 1;
    this.sources = new Int32Array(targets.length);
    for (let node = 0, first = 0; node < counts.length; first += counts[node++]) {
      this.sources.fill(node, first, first + counts[node]);
    }
  }

  edgesAt(node) {
    const { sources, targets } = this;
    const found = [];
    for (let edge = 0; edge < targets.length; edge++) {
      if (sources[edge] === node || targets[edge] === node) found.push(edge);
    }
    return found;
  }

  otherEnd(edge, node) {
    return this.sources[edge] === node ? this.targets[edge] : this.sources[edge];
  }
};

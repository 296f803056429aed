// Where each entity of a graph lies.

const TICKS = 300;
const GOLDEN_ANGLE = 2.4;

/** Nodes with `x` and `y`, and links with their end nodes and a `bend` that keeps parallel ones apart. */
export function layOut(d3, graph) {
  // A spiral and not a random start, so that one graph always looks the same.
  const nodes = graph.nodes.map((node, index) => {
    const radius = 60 * Math.sqrt(index);
    return { ...node, x: radius * Math.cos(index * GOLDEN_ANGLE), y: radius * Math.sin(index * GOLDEN_ANGLE) };
  });
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const links = graph.edges.map((edge) => ({ ...edge, source: byName.get(edge.source), target: byName.get(edge.target) }));
  const force = d3.layout.force().nodes(nodes).links(links).size([0, 0]).linkDistance(110).charge(-1400).gravity(0.12);
  force.start();
  for (let tick = 0; tick < TICKS; tick++) force.tick();
  force.stop();

  const pairOf = ({ source, target }) => [source.index, target.index].sort().join();
  for (const parallel of d3.nest().key(pairOf).entries(links)) {
    parallel.values.forEach((link, place, all) => {
      link.bend = (place - (all.length - 1) / 2) * (link.source.index < link.target.index ? 1 : -1);
    });
  }
  return { nodes, links };
}

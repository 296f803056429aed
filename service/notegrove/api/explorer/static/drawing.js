// Draws a graph with D3. Zooming spreads the nodes out, and their labels keep their size.

import { button, el } from "./dom.js";
import { head, spoken } from "./format.js";
import { layOut } from "./layout.js";

const RADIUS = 9;
const CENTRE_RADIUS = 14;
const MARGIN = { x: 64, y: 56 };
const MOST_STRETCH = 1.7;
const BEND_PIXELS = 44;
const LABEL_CHARACTERS = 22;
const SHORTEST_LABELLED_LINK = 70;

/** The first node is the centre. Each is a link to `hrefOf(name)`. */
export function drawGraph(d3, graph, hrefOf, signal) {
  const { nodes, links } = layOut(d3, graph);
  const frame = el("div.drawing.card");
  const svg = d3.select(frame).append("svg").attr({ role: "group", "aria-label": "Drawing of the graph" });
  const [x, y] = [d3.scale.linear(), d3.scale.linear()];
  const linkShapes = addLinks(svg, links);
  const nodeShapes = addNodes(svg, nodes, hrefOf);

  function place() {
    nodeShapes.attr("transform", (node) => `translate(${x(node.x)},${y(node.y)})`);
    linkShapes.each(function (link) {
      const { path, middle, length } = curve(link, x, y);
      d3.select(this).classed("short", length < SHORTEST_LABELLED_LINK).select("path").attr("d", path);
      d3.select(this).select("text").attr(middle);
    });
  }

  const zoom = d3.behavior.zoom().scaleExtent([0.3, 12]).on("zoom", place);
  function fit() {
    fitScale(x, d3.extent(nodes, (node) => node.x), frame.clientWidth, MARGIN.x);
    fitScale(y, d3.extent(nodes, (node) => node.y), frame.clientHeight, MARGIN.y);
    zoom.x(x).y(y);
    place();
  }
  function zoomBy(factor) {
    const [least, most] = zoom.scaleExtent();
    const scale = Math.min(most, Math.max(least, zoom.scale() * factor));
    const middle = [frame.clientWidth / 2, frame.clientHeight / 2];
    zoom.translate(zoom.translate().map((shift, axis) => middle[axis] + ((shift - middle[axis]) * scale) / zoom.scale()));
    zoom.scale(scale);
    place();
  }
  svg.call(zoom);
  // The wheel alone scrolls the page. With Ctrl, which a pinch also sends, it zooms.
  frame.addEventListener("wheel", (event) => event.ctrlKey || event.stopPropagation(), { capture: true, passive: true });

  const drag = d3.behavior.drag().origin((node) => ({ x: x(node.x), y: y(node.y) }));
  drag.on("dragstart", () => d3.event.sourceEvent.stopPropagation());
  drag.on("drag", (node) => {
    Object.assign(node, { x: x.invert(d3.event.x), y: y.invert(d3.event.y) });
    place();
  });
  nodeShapes.call(drag);
  highlightOnHover(nodeShapes, linkShapes);

  const tools = [tool("+", "Zoom in", () => zoomBy(1.4)), tool("−", "Zoom out", () => zoomBy(1 / 1.4)), button("Fit", fit)];
  frame.append(el("div.tools", {}, tools));
  const resizing = new ResizeObserver(() => frame.clientWidth && fit());
  resizing.observe(frame);
  signal.addEventListener("abort", () => resizing.disconnect());
  return frame;
}

function addLinks(svg, links) {
  const arrow = { id: "arrow", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 6, markerHeight: 6, orient: "auto" };
  svg.append("marker").attr(arrow).append("path").attr("d", "M0 0L8 4L0 8z");
  const shapes = svg.append("g").attr("aria-hidden", "true").selectAll("g").data(links).enter().append("g");
  const isStated = (link) => link.type !== "co_occurrence";
  shapes.attr("class", (link) => (isStated(link) ? "link" : "link derived"));
  shapes.append("path").filter(isStated).attr("marker-end", "url(#arrow)");
  shapes.append("text").attr("dy", "0.35em").text((link) => spoken(link.type));
  return shapes;
}

function addNodes(svg, nodes, hrefOf) {
  const shapes = svg.append("g").selectAll("a").data(nodes).enter().append("a");
  shapes.attr({
    class: (node) => (node.index ? "node" : "node centre"),
    href: (node) => hrefOf(node.name),
    "data-type": (node) => node.type,
    "aria-label": (node) => node.name,
  });
  shapes.append("title").text(({ name, type }) => (type ? `${name} (${type})` : name));
  shapes.append("circle").attr("r", radiusOf);
  shapes.append("text").attr("y", (node) => radiusOf(node) + 16).text((node) => head(node.name, LABEL_CHARACTERS));
  return shapes;
}

function highlightOnHover(nodeShapes, linkShapes) {
  const light = (node) => linkShapes.classed("lit", (link) => link.source === node || link.target === node);
  const dim = () => light(null);
  nodeShapes.on({ mouseenter: light, focus: light, mouseleave: dim, blur: dim });
}

function fitScale(scale, [low, high], pixels, margin) {
  const stretch = Math.min(MOST_STRETCH, (pixels - 2 * margin) / (high - low));
  const [middle, reach] = [(low + high) / 2, pixels / 2 / stretch];
  scale.domain([middle - reach, middle + reach]).range([0, pixels]);
}

function curve({ source, target, bend }, x, y) {
  const [from, to] = [source, target].map((node) => ({ x: x(node.x), y: y(node.y) }));
  if (source === target) {
    const path = `M${from.x - 6},${from.y - 8}c-30,-50 42,-50 14,-6`;
    return { path, middle: { x: from.x, y: from.y - 54 }, length: Infinity };
  }
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const aside = (pixels) => ({
    x: (from.x + to.x) / 2 + (pixels * (from.y - to.y)) / length,
    y: (from.y + to.y) / 2 + (pixels * (to.x - from.x)) / length,
  });
  const control = aside(2 * bend * BEND_PIXELS);
  const rim = (end, node) => {
    const share = (radiusOf(node) + 3) / (Math.hypot(control.x - end.x, control.y - end.y) || 1);
    return `${end.x + (control.x - end.x) * share},${end.y + (control.y - end.y) * share}`;
  };
  const path = `M${rim(from, source)}Q${control.x},${control.y} ${rim(to, target)}`;
  return { path, middle: aside(bend * BEND_PIXELS), length };
}

function radiusOf(node) {
  return node.index ? RADIUS : CENTRE_RADIUS;
}

function tool(sign, label, onclick) {
  return el("button", { type: "button", "aria-label": label, title: label, onclick }, sign);
}

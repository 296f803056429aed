// Builds elements. A string always becomes a text node, so nobody's words are ever parsed as markup.

/** `el("a.chip", {href, onclick}, "text", [more])`. Attributes and children that are false or null are left out. */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (isPresent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isPresent));
  return element;
}

export function form(classes, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit(event.submitter);
  };
  return el(`form${classes}`, { onsubmit }, children);
}

export function button(label, onclick, classes = "") {
  return el(`button${classes}`, { type: "button", onclick: (event) => onclick(event.currentTarget) }, label);
}

/** `choices` are pairs of a value and its label. */
export function select(attributes, choices, chosen) {
  const options = choices.map(([value, label]) => el("option", { value, selected: value === chosen }, label));
  return el("select", attributes, options);
}

export function labelled(label, control, classes = "") {
  return el(`label.field${classes}`, {}, el("span", {}, label), control);
}

function isPresent(value) {
  return value !== false && value !== null && value !== undefined;
}

// Values as people read them. Times are in the browser's zone.

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const MINUTE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const day = (time) => DAY.format(new Date(time));
export const minute = (time) => MINUTE.format(new Date(time));
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** A type of the schema, such as `owned_by`, as words. */
export const spoken = (type) => (type === "co_occurrence" ? "named with" : type.toLowerCase().replaceAll("_", " "));

export function count(number, one, many = `${one}s`) {
  return `${number.toLocaleString()} ${number === 1 ? one : many}`;
}

export function statement({ source, type, target, valid_to }) {
  return `${source} ${spoken(type)} ${target}${valid_to ? ` until ${day(valid_to)}` : ""}`;
}

// Neither cut leaves half of a surrogate pair.
export function head(text, length) {
  return text.length > length ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

export function tail(text, length) {
  return text.length > length ? `…${text.slice(-length).replace(/^[\udc00-\udfff]/, "")}` : text;
}

// Loads D3 when a graph is first shown. Version 3 is no module, so it needs a script element.

import { el } from "./dom.js";

const ADDRESS = new URL("d3.js", import.meta.url).href;
const policy = globalThis.trustedTypes?.createPolicy("d3-address", { createScriptURL: () => ADDRESS });
let loading = null;

export function loadD3() {
  loading ??= new Promise((resolve, reject) => {
    const onerror = () => {
      loading = null;
      reject(new Error("The library that draws the graph could not be loaded."));
    };
    const script = el("script", { onload: () => resolve(globalThis.d3), onerror });
    script.src = policy?.createScriptURL(ADDRESS) ?? ADDRESS;
    document.head.append(script);
  });
  return loading;
}

// The first click of a double click often redraws the page, and the second would act on whatever took that place.

const DOUBLE_CLICK_MILLISECONDS = 500;
const NEAR_PIXELS = 12;
let last = null;

export function ignoreSecondClicks(main) {
  addEventListener(
    "click",
    (event) => {
      const control = event.target.closest("button, a");
      if (!control) return;
      const isStale = control.matches("button") && main.hasAttribute("aria-busy") && main.contains(control);
      if (isStale || (isSecond(event) && control !== last.control)) {
        event.preventDefault();
        event.stopPropagation();
      } else last = { control, x: event.clientX, y: event.clientY, at: event.timeStamp };
    },
    { capture: true },
  );
}

/** A key's click has a `detail` of 0, and a second tap may have 1. */
function isSecond({ detail, clientX, clientY, timeStamp }) {
  if (!last || !detail) return false;
  const isNear = Math.hypot(clientX - last.x, clientY - last.y) < NEAR_PIXELS;
  return isNear && (detail > 1 || timeStamp - last.at < DOUBLE_CLICK_MILLISECONDS);
}

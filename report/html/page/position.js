// Keeps the focus and the scrolled boxes where they are while a view is drawn again.

const FOCUSABLE = "button, select, input, [tabindex]";

/**
 * What takes the focus when the element that had it is gone: the selection, nearby if possible.
 * @param {Element} panel
 * @param {Element | undefined} card
 */
const heirOfFocus = (panel, card) =>
  (card ?? panel).querySelector("[aria-current=true]")?.closest(FOCUSABLE) ??
  card?.querySelector("[tabindex='0'], button") ??
  panel;

/**
 * The function returned finds the same places in the new drawing.
 * @param {Element} panel
 * @returns {(sameView: boolean) => void}
 */
export function rememberPosition(panel) {
  const find = (/** @type {string} */ name, /** @type {string | null | undefined} */ key) =>
    key ? panel.querySelector(`[${name}="${CSS.escape(key)}"]`) : null;
  const cards = () => [...panel.querySelectorAll(".card")];
  const { activeElement } = document;
  const hadFocus = panel.contains(activeElement);
  const focusedKey = activeElement?.getAttribute("data-key");
  const focusedCard = cards().findIndex((card) => card.contains(activeElement));
  const boxes = [...panel.querySelectorAll("[data-scroll]")].map((box) => ({
    key: box.getAttribute("data-scroll"),
    top: box.scrollTop,
    left: box.scrollLeft,
  }));
  return (sameView) => {
    for (const { key, top, left } of boxes) find("data-scroll", key)?.scrollTo(left, top);
    if (!hadFocus) return;
    const heir =
      (sameView && find("data-key", focusedKey)) ||
      heirOfFocus(panel, sameView ? cards()[focusedCard] : undefined);
    if (heir instanceof HTMLElement || heir instanceof SVGElement)
      heir.focus({ preventScroll: true });
  };
}

/**
 * Scrolls each box, but not the page, to what is selected in it.
 * @param {Element} panel
 */
export function revealSelection(panel) {
  for (const box of panel.querySelectorAll("[data-scroll]")) {
    const target = (
      box.querySelector("[data-reveal]") ?? box.querySelector("[aria-current=true]")
    )?.getBoundingClientRect();
    const frame = box.getBoundingClientRect();
    if (target && (target.top < frame.top || target.bottom > frame.bottom))
      box.scrollTop += target.top - frame.top - frame.height / 4;
  }
}

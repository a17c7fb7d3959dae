// Builds elements. Children are nodes or text, never HTML, so users' words stay words.

/**
 * @param {string} selector a tag, then classes: "button.primary"
 * @param {object} properties
 * @param {...(Node | string)} children
 */
export function element(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = Object.assign(document.createElement(tag), properties);
  node.classList.add(...classes);
  node.append(...children);
  return node;
}

/** A button that shows its key, and leaves the focus where it is when clicked. */
export function button(selector, label, key, onclick) {
  const hint = key ? [element("kbd", { ariaHidden: "true" }, key)] : [];
  const properties = { type: "button", onclick, onmousedown: (event) => event.preventDefault() };
  return element(selector, properties, element("span", {}, label), ...hint);
}

/**
 * A canvas that follows its element's size, and is drawn on in CSS pixels.
 * @param {(context: CanvasRenderingContext2D, width: number, height: number) => void} paint
 * @param {AbortSignal} signal
 */
export function surface(paint, signal) {
  const canvas = element("canvas");
  const redraw = () => {
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!width || !height || signal.aborted) return;
    const size = {
      width: Math.round(width * devicePixelRatio),
      height: Math.round(height * devicePixelRatio),
    };
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    const context = canvas.getContext("2d");
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    paint(context, width, height);
  };
  const observer = new ResizeObserver(redraw);
  observer.observe(canvas);
  signal.addEventListener("abort", () => observer.disconnect());
  return { canvas, redraw };
}

/**
 * Keeps what was painted until its key changes: copying it is several times faster than painting it.
 * @returns {(context: CanvasRenderingContext2D, key: unknown[], paint: (context: object) => void) => void}
 */
export function backdrop() {
  let kept = { key: [] };
  return (context, ownKey, paint) => {
    const { width, height } = context.canvas;
    const key = [width, height, ...ownKey];
    if (key.some((part, index) => part !== kept.key[index])) {
      kept = { key, canvas: new OffscreenCanvas(width, height) };
      const own = kept.canvas.getContext("2d");
      own.setTransform(context.getTransform());
      paint(own);
    }
    context.drawImage(kept.canvas, 0, 0, width / devicePixelRatio, height / devicePixelRatio);
  };
}

/** Starts a canvas path through [x, y] points. */
export function trace(context, points) {
  context.beginPath();
  for (const [x, y] of points) context.lineTo(x, y);
}

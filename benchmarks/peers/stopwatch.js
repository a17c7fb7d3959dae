// Runs in every contestant's page, and knows nothing of any. Its notes outlive a page that reloads.

(() => {
  const VIEWS = 6;
  const now = () => performance.timeOrigin + performance.now();
  const painted = new WeakMap();
  const report = console.debug; // before a page silences it

  // A view is a video that has a frame, even before that is drawn, or a canvas with a bitmap drawn on it.
  const { drawImage } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.drawImage = function (source, ...place) {
    if (source instanceof ImageBitmap && !painted.has(this.canvas)) painted.set(this.canvas, Math.random());
    drawImage.call(this, source, ...place);
  };
  const nameOf = (view) => (view.readyState >= view.HAVE_CURRENT_DATA ? view.currentSrc : painted.get(view));
  const all = (selector) => [...document.querySelectorAll(selector)];
  const views = () => all("video, canvas").map(nameOf).filter(Boolean);

  const onNextTask = (resolve) => {
    const earlier = JSON.parse(sessionStorage.earlierViews ?? "[]");
    const afterPaint = () =>
      new Set(views().filter((name) => !earlier.includes(name))).size >= VIEWS ? resolve(now()) : nextFrame();
    const nextFrame = () => requestAnimationFrame(() => setTimeout(afterPaint));
    nextFrame();
  };
  // Through the console, which costs a page less than a binding, and needs no polling from outside.
  const watch = () => onNextTask((shownMs) => report(`shown ${shownMs} ${sessionStorage.pressedMs ?? 0}`));

  const onPress = ({ timeStamp }) => {
    if (!window.isArmed) return;
    window.isArmed = false;
    sessionStorage.pressedMs = performance.timeOrigin + timeStamp;
    watch();
  };
  for (const type of ["keydown", "pointerup"]) addEventListener(type, onPress, { capture: true });
  window.armStopwatch = () => {
    sessionStorage.earlierViews = JSON.stringify(views());
    window.isArmed = true;
  };
  if (location.host && window === top) watch();
})();

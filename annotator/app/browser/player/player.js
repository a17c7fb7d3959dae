// Plays a scenario: one clock for its cameras, its timeline and whoever else listens.

import { button, element } from "../dom.js";
import { cameraView } from "./camera-view.js";
import { Frames } from "./frames.js";
import { timeline } from "./timeline.js";

const PAUSE_AT_END_STEPS = 4;

export class Player {
  /** Called whenever the picture changes. */
  onStep = () => {};

  #playback;
  #views;
  #isPlaying;
  #isReady;
  #restedSteps = 0;
  #toggle = button("button.play", "", "P", () => this.#play(!this.#isPlaying));
  #speed = element("output.speed");
  #held = element(
    "p.held",
    { hidden: true },
    "No frames after t0: the picture holds, and the ghost car drives on",
  );

  /**
   * @param {object} playback as annotator/work/playback.py makes it
   * @param {{cameras: string[], step: number, plays: boolean, paths: () => import("./shapes.js").Path[]}} options
   */
  constructor(playback, { cameras, step, plays, paths }, signal) {
    this.#playback = playback;
    this.step = step;
    this.lastStep = playback.xy_m.length - 1;
    this.loop = [0, this.lastStep];

    const filmed = cameras.filter((camera) => camera in playback.frames);
    const names = () => filmed.map((camera) => playback.frames[camera][this.step]);
    const onLoad = (name) => names().includes(name) && this.redraw();
    this.frames = new Frames(
      Object.fromEntries(filmed.map((camera) => [camera, playback.frames[camera]])),
      step,
      onLoad,
      signal,
    );
    const picture = (camera) => ({
      frame: filmed.includes(camera) ? this.frames.get(playback.frames[camera][this.step]) : "absent",
      ...(camera === "front" && {
        matrix: playback.front_from_road?.[Math.min(this.step, playback.last_filmed)],
        paths: paths(),
        ghost: this.#isHeld ? this.pose : undefined,
      }),
    });
    const views = cameras.map((camera) => cameraView(camera, () => picture(camera), signal));
    const axis = timeline(
      playback,
      () => this,
      (to) => this.#seek(to),
      signal,
    );
    this.#views = [...views, axis];
    this.tiles = Object.fromEntries(cameras.map((camera, index) => [camera, views[index].node]));
    this.tiles.front.append(element("p.about", {}, about(playback)), this.#held);
    this.controls = element("div.controls", {}, this.#toggle, axis.node, this.#speed);

    this.#isReady = () => names().every((name) => this.frames.get(name));
    const clock = setInterval(() => this.#tick(), playback.step_s * 1000);
    signal.addEventListener("abort", () => clearInterval(clock));
    this.#play(plays);
  }

  /** @returns {import("./shapes.js").Pose} */
  get pose() {
    return { at: this.#playback.xy_m[this.step], heading: this.#playback.heading_rad[this.step] };
  }

  /** @returns {import("../keys.js").Binding[]} */
  get bindings() {
    const stepBy = (key) => this.#seek(this.step + (key === "," ? -1 : 1));
    return [
      { keys: ["p"], shown: "P", does: "Play or pause", run: () => this.#play(!this.#isPlaying) },
      { keys: [",", "."], shown: ", .", does: "One frame back or on", run: stepBy, repeats: true },
    ];
  }

  /** Plays these steps over and over. Nothing after lastStep can be seen. */
  repeat(loop, lastStep) {
    Object.assign(this, { loop, lastStep, step: loop[0] });
    this.#restedSteps = 0;
    this.#play(true);
    this.redraw();
  }

  redraw() {
    this.#speed.value = `${Math.round(this.#playback.speed_kmh[this.step])} km/h`;
    this.#held.hidden = !this.#isHeld;
    this.controls.dataset.step = this.step;
    for (const view of this.#views) view.redraw();
    this.onStep();
  }

  get #isHeld() {
    return this.step > this.#playback.last_filmed;
  }

  #tick() {
    // All views wait for the slowest, so that they stay in step.
    if (!this.#isPlaying || !this.#isReady()) return;
    if (this.step < this.loop[1]) this.step += 1;
    else if (++this.#restedSteps < PAUSE_AT_END_STEPS) return;
    else [this.step, this.#restedSteps] = [this.loop[0], 0];
    this.redraw();
  }

  #play(isPlaying) {
    this.#isPlaying = isPlaying;
    this.#toggle.firstChild.textContent = isPlaying ? "Pause" : "Play";
  }

  #seek(step) {
    this.#play(false);
    this.step = Math.min(Math.max(step, 0), this.lastStep);
    this.redraw();
  }
}

function about({ types, split, is_synthetic: isSynthetic }) {
  return [...types, split, ...(isSynthetic ? ["synthetic"] : [])].join(" · ");
}

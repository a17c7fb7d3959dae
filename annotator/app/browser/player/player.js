// Plays a scenario: one clock for its cameras, its timeline and whoever else listens.

import { button, element } from "../dom.js";
import { words } from "../words.js";
import { CameraView } from "./camera-view.js";
import { Frames } from "./frames.js";
import { timeline } from "./timeline.js";

const PAUSE_AT_END_STEPS = 4;

export class Player {
  /** Called whenever the picture changes. */
  onStep = () => {};

  /** The camera that fills the stage, if any. */
  enlarged = null;
  /** The curve that the question is about, if any. */
  curve = null;

  #playback;
  #signal;
  #views;
  #sharp = null;
  #isPlaying;
  #isReady;
  #restedSteps = 0;
  #toggle = button("button.play", "", "P", () => this.togglePlay());
  #speed = element("output.speed");
  #held = element("p.held", { hidden: true }, words("player.held"));

  /**
   * @param {object} playback as annotator/work/playback.py makes it
   * @param {{cameras: string[], step: number, drawing: () => import("./marks.js").Drawing}} options
   */
  constructor(playback, { cameras, step, drawing }, signal) {
    [this.#playback, this.#signal] = [playback, signal];
    this.step = step;
    this.lastStep = playback.xy_m.length - 1;
    this.loop = [0, this.lastStep];

    const main = playback.main_camera;
    const filmed = cameras.filter((camera) => camera in playback.frames);
    const lists = Object.fromEntries(filmed.map((camera) => [camera, this.#names(camera, camera)]));
    const namesAt = (at) => filmed.map((camera) => lists[camera][Math.min(at, playback.xy_m.length - 1)]);
    const onLoad = (name) => namesAt(this.step).includes(name) && this.redraw();
    this.frames = new Frames(lists, step, onLoad, signal);
    const sharp = (camera) =>
      camera === this.enlarged && this.#sharp.frames.get(this.#sharp.names[this.step]);
    const picture = (camera) => ({
      frame: filmed.includes(camera)
        ? sharp(camera) || this.frames.get(lists[camera][this.#knownStep])
        : "absent",
      ...(camera === main && {
        matrix: playback.image_from_road?.[Math.min(this.step, playback.last_filmed)],
        inverse: playback.road_from_image?.[Math.min(this.step, playback.last_filmed)],
        drawing: drawing(),
      }),
    });
    const views = cameras.map((camera) => new CameraView(camera, () => picture(camera), signal));
    const axis = timeline(
      playback,
      () => this,
      (to) => this.seek(to),
      signal,
    );
    this.#views = [...views, axis];
    this.main = views[cameras.indexOf(main)];
    this.main.node.classList.add("large");
    this.tiles = Object.fromEntries(cameras.map((camera, index) => [camera, views[index].node]));
    this.main.node.append(element("p.about", {}, about(playback)), this.#held);
    this.controls = element("div.controls", {}, this.#toggle, axis.node, this.#speed);

    this.#isReady = (at) => namesAt(at).every((name) => this.frames.get(name));
    const clock = setInterval(() => this.#tick(), playback.step_s * 1000);
    signal.addEventListener("abort", () => clearInterval(clock));
    this.#play(false);
  }

  /** @returns {import("./shapes.js").Pose} */
  get pose() {
    return { at: this.#playback.xy_m[this.#knownStep], heading: this.#playback.heading_rad[this.#knownStep] };
  }

  /** Whether the picture stands still, for want of frames. */
  get isHeld() {
    return this.step > this.#playback.last_filmed;
  }

  /** Speed and steering, of as much as can be seen. */
  get curves() {
    return this.lastStep > this.#playback.t0 ? this.#playback.curves : this.#playback.past_curves;
  }

  togglePlay() {
    this.#play(!this.#isPlaying);
  }

  /** Enlarging a camera again, or null, brings all back. The small frames stand in until the sharp ones load. */
  enlarge(camera) {
    this.#sharp?.life.abort();
    this.enlarged = camera !== this.enlarged && camera in this.#playback.frames ? camera : null;
    for (const [name, tile] of Object.entries(this.tiles))
      tile.classList.toggle("enlarged", name === this.enlarged);
    if (!this.enlarged) return;
    const [life, names] = [new AbortController(), this.#names(camera, "enlarged")];
    const onLoad = (name) => name === names[this.step] && this.redraw();
    const frames = new Frames({ names }, this.step, onLoad, AbortSignal.any([life.signal, this.#signal]));
    this.#sharp = { life, names, frames };
  }

  /** Plays these steps over and over. Nothing after lastStep can be seen. */
  repeat(loop, lastStep, curve) {
    Object.assign(this, { loop, lastStep, curve, step: loop[0] });
    this.#restedSteps = 0;
    this.#play(true);
    this.redraw();
  }

  redraw() {
    this.#speed.value =
      this.step > this.#knownStep ? "" : `${Math.round(this.curves.speed_kmh[this.step])} km/h`;
    this.#held.hidden = !this.isHeld;
    this.controls.dataset.step = this.step;
    for (const view of this.#views) view.redraw();
    this.onStep();
  }

  /** References go on where the driven future is withheld. */
  get #knownStep() {
    return Math.min(this.step, this.#playback.xy_m.length - 1);
  }

  #names(camera, size) {
    return this.#playback.frames[camera].map((name) => `${this.#playback.widths_px[size]}/${name}`);
  }

  #tick() {
    // All views wait for the slowest, so that they stay in step and none goes blank.
    if (!this.#isPlaying || !this.#isReady(Math.min(this.step + 1, this.loop[1]))) return;
    if (this.step < this.loop[1]) this.step += 1;
    else if (++this.#restedSteps < PAUSE_AT_END_STEPS) return;
    else [this.step, this.#restedSteps] = [this.loop[0], 0];
    this.redraw();
  }

  #play(isPlaying) {
    this.#isPlaying = isPlaying;
    this.#toggle.firstChild.textContent = words(isPlaying ? "player.pause" : "player.play");
  }

  seek(step) {
    this.#play(false);
    this.step = Math.min(Math.max(step, 0), this.lastStep);
    this.redraw();
  }
}

/**
 * @param {() => Player} player
 * @returns {import("../keys.js").Binding[]}
 */
export function playerBindings(player) {
  const step = (key) => player().seek(player().step + ([",", "ArrowLeft"].includes(key) ? -1 : 1));
  return [
    { keys: ["p"], shown: "P", does: words("keys.play"), run: () => player().togglePlay() },
    {
      keys: [",", ".", "ArrowLeft", "ArrowRight"],
      shown: ", .",
      does: words("keys.step"),
      run: step,
      repeats: true,
    },
  ];
}

function about({ types, split, is_synthetic: isSynthetic }) {
  return [
    ...types.map((type) => words(`type.${type}`)),
    split,
    ...(isSynthetic ? [words("player.synthetic")] : []),
  ].join(" · ");
}

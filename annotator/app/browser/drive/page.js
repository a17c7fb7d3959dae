// One own drive: its camera, route and speed, with the controls that cut and calibrate it.

import { button, element } from "../dom.js";
import { bind, bindKeys } from "../keys.js";
import { notice, reasonOf } from "../notice.js";
import { ask, PATIENT_MS } from "../server.js";
import { calibration } from "./calibration.js";
import { cutter } from "./cutter.js";
import { scrubber } from "./scrubber.js";
import { driveViews } from "./views.js";

const STEP_S = 0.2;
const STEPS_S = {
  ",": -STEP_S,
  ArrowLeft: -STEP_S,
  ".": STEP_S,
  ArrowRight: STEP_S,
  ArrowDown: -5,
  ArrowUp: 5,
};

export async function create({ task: { drive: name } }, component, signal) {
  const task = { drive: name };
  const state = { drive: await ask("drive", task), at: 0, refusal: null, isBusy: false, showsRails: false };
  const [problem, done] = [notice("problem"), notice("info")];
  const complain = (error) => problem.say(reasonOf(error));
  const speed = element("output.speed");
  const onMoment = ({ refusal, speed_kmh: kmh }) => {
    state.refusal = refusal;
    speed.value = kmh === null ? "" : `${Math.round(kmh)} km/h`;
    render();
  };
  const views = driveViews(task, () => state, { onSeek: seek, onMoment, onProblem: complain }, signal);
  const timeline = scrubber(() => state, seek, signal);
  const cutting = cutter(state.drive.choices, { onSeek: seek, onCut: cutAll });
  const calibrating = calibration(state.drive, { onChange: look, onSave: saveCalibration });
  const tabs = [
    button("button", "Cut", "", () => open(false)),
    button("button", "Calibrate", "C", () => open(true)),
  ];
  const toggle = button("button.play", "Play", "P", () => play(!clock));
  let clock = null;
  signal.addEventListener("abort", () => clearInterval(clock));

  /** The stored calibration holds, except while another is being tried. */
  function look() {
    const { camera, ...tried } = calibrating.trial;
    views.show({ at_s: state.at, camera, ...(state.showsRails && tried) });
    render();
  }

  function seek(seconds) {
    state.at = Math.round(10 * Math.min(Math.max(seconds, 0), state.drive.duration_s)) / 10;
    look();
  }

  function play(isWanted) {
    clearInterval(clock);
    const step = () => (state.at + STEP_S > state.drive.duration_s ? play(false) : seek(state.at + STEP_S));
    clock = isWanted ? setInterval(step, STEP_S * 1000) : null;
    toggle.firstChild.textContent = isWanted ? "Pause" : "Play";
  }

  function open(isCalibrating) {
    state.showsRails = isCalibrating;
    look();
  }

  async function change(act) {
    if (state.isBusy) return;
    state.isBusy = true;
    problem.say();
    render();
    await act().then(done.say, (error) => {
      done.say();
      complain(error);
    });
    state.drive = await ask("drive", task).catch(() => state.drive);
    state.isBusy = false;
    component.setTriggerValue("changed", true);
    look();
  }

  function cutAll(moments) {
    return change(async () => {
      let made;
      for (const [index, { at, instruction, type, split }] of moments.entries()) {
        done.say(`Cutting ${index + 1} of ${moments.length}…`);
        if (!signal.aborted)
          made = await ask("cuts", { ...task, at_s: at, instruction, types: [type], split }, PATIENT_MS);
      }
      return moments.length > 1 ? `Cut ${moments.length} scenarios.` : made;
    });
  }

  function saveCalibration() {
    const { offsets_s, lens } = calibrating.trial;
    done.say("Saving…");
    return change(() => ask("drive-adjustments", { ...task, offsets_s, lens }, PATIENT_MS));
  }

  function render() {
    for (const [index, tab] of tabs.entries()) tab.ariaPressed = String(Boolean(index) === state.showsRails);
    [cutting.node.hidden, calibrating.node.hidden] = [state.showsRails, !state.showsRails];
    uncalibrated.hidden = state.drive.is_calibrated || state.showsRails;
    cutting.render({ ...state });
    timeline.redraw();
  }

  const keys = [
    bind(
      Object.keys(STEPS_S),
      "← → ↓ ↑",
      "A step, or 5 s, back or on",
      (key) => seek(state.at + STEPS_S[key]),
      true,
    ),
    bind(["p", " "], "P", "Play or pause", () => play(!clock)),
    bind(["n"], "N", "Next suggestion", cutting.next),
    bind(["Enter"], "Enter", "Cut here; or save the calibration", () =>
      state.showsRails ? saveCalibration() : cutting.cut(),
    ),
    bind(["a"], "A", "Accept all suggestions", cutting.acceptAll),
    bind(["c"], "C", "Calibrate, and back", () => open(!state.showsRails)),
  ];
  const uncalibrated = element("p.held", {}, "Not calibrated yet: press C to lay the path onto the road");
  views.camera.node.append(uncalibrated);
  const node = element(
    "div.desk.drive",
    {},
    element(
      "section.stage",
      {},
      element("div.main", {}, views.camera.node, views.map.node),
      element("div.controls", {}, toggle, timeline.node, speed),
    ),
    element(
      "section.panel",
      {},
      element("div.modes", {}, ...tabs),
      cutting.node,
      calibrating.node,
      problem.node,
      done.node,
      element("footer", {}, bindKeys(keys, signal)),
    ),
  );
  cutting.render({ ...state });
  if (state.drive.suggestions.length) cutting.next();
  else seek(state.drive.allowed_s[0]?.[0] ?? 0);
  return { node };
}

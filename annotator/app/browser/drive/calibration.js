// The controls that bring the path onto the road: a camera's offset, and the front camera's lens.

import { button, element } from "../dom.js";

/** Label, least, most and step. */
const LENS = {
  fov_deg: ["Field of view, °", 20, 170, 0.5],
  height_m: ["Height, m", 0.2, 5, 0.01],
  pitch_deg: ["Pitch down, °", -45, 45, 0.1],
  yaw_deg: ["Yaw left, °", -45, 45, 0.1],
};
const OFFSET_REACH_S = 3;

/** What it holds is only being tried, until it is saved. */
export function calibration(drive, { onChange, onSave }) {
  const trial = {
    camera: Object.keys(drive.offsets_s)[0],
    offsets_s: { ...drive.offsets_s },
    lens: drive.lens,
  };
  const controls = element("div.sliders");
  const change = (changes) => {
    Object.assign(trial, changes);
    onChange();
  };

  function render() {
    const { camera, lens } = trial;
    const offset = trial.offsets_s[camera];
    const setOffset = (seconds) => change({ offsets_s: { ...trial.offsets_s, [camera]: seconds } });
    const lensRows = Object.entries(lens && camera === "front" ? LENS : {}).map(([name, spec]) =>
      slider(spec, lens[name], (value) => change({ lens: { ...trial.lens, [name]: value } }), true),
    );
    const offsetSpec = ["Offset, s", offset - OFFSET_REACH_S, offset + OFFSET_REACH_S, 0.01];
    controls.replaceChildren(slider(offsetSpec, offset, setOffset, false), ...lensRows);
  }
  const cameras = element(
    "select",
    {
      ariaLabel: "Camera",
      hidden: Object.keys(drive.offsets_s).length === 1,
      onchange: () => {
        change({ camera: cameras.value });
        render();
      },
    },
    ...Object.keys(drive.offsets_s).map((camera) => new Option(camera.replace("_", " "), camera)),
  );
  render();

  const lensHint =
    "On a straight, set pitch and yaw until the rails run along the lane, and the height until they are as wide (3.5 m). Then, at a turn, set the field of view and the offset until the path follows the road.";
  const offsetHint = "At a turn, set the offset until the path follows the road.";
  const node = element(
    "div.form",
    {},
    cameras,
    controls,
    element(
      "p.status",
      {},
      `${drive.lens ? lensHint : offsetHint} The offset is the time from the first pose to the first frame.`,
    ),
    button("button.primary", "Save for this drive", "", onSave),
  );
  return { node, trial };
}

function slider([label, min, max, step], value, onValue, isBounded) {
  const range = element("input", { type: "range", min, max, step, value, ariaHidden: "true", tabIndex: -1 });
  const number = element("input", {
    type: "number",
    step: "any",
    value,
    ariaLabel: label,
    ...(isBounded && { min, max }),
  });
  for (const [from, to] of [
    [range, number],
    [number, range],
  ]) {
    from.oninput = () => {
      if (!from.value || !from.validity.valid) return;
      to.value = Number(from.valueAsNumber.toFixed(3));
      onValue(from.valueAsNumber);
    };
  }
  range.onchange = () => range.blur(); // so that the keys step through the drive again
  return element("label", {}, element("span", {}, label), range, number);
}

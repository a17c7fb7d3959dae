// The list of microphones, and the level meter.

import { element } from "../dom.js";
import { notice } from "../notice.js";
import { ask } from "../server.js";
import { words } from "../words.js";

/** @param {import("./chosen.js").ChosenMicrophone} microphone */
export function levelMeter(microphone, signal) {
  const meter = element("meter", { ariaLabel: words("microphone.level") });
  microphone.addEventListener("level", () => (meter.value = microphone.level), { signal });
  return meter;
}

export function picker(microphone, signal) {
  const problem = notice("problem");
  const advice = element("small");
  const onchange = () => attempt(microphone.choose(list.value));
  const list = element("select", { ariaLabel: words("microphone.title"), onchange });
  let machines = { names: [], problem: null };

  async function fill() {
    // The browser names its devices only once it may use one.
    const inputs = (await navigator.mediaDevices.enumerateDevices()).filter(
      ({ kind, deviceId }) => kind === "audioinput" && !["", "default"].includes(deviceId),
    );
    const group = (name, options) =>
      options.length ? [element("optgroup", { label: words(`microphone.${name}`) }, ...options)] : [];
    list.replaceChildren(
      ...group("in_browser", [
        new Option(words("microphone.default"), "browser:"),
        ...inputs.map(({ label, deviceId }) => new Option(label, `browser:${deviceId}`)),
      ]),
      ...group(
        "on_machine",
        machines.names.map((name) => new Option(name, `machine:${name}`)),
      ),
    );
    list.value = microphone.choice;
    advice.textContent = machines.problem ?? "";
  }

  async function attempt(opening) {
    problem.say();
    await opening.catch((error) => problem.say(error.message));
    await fill();
  }

  async function show() {
    fill();
    attempt(microphone.open());
    machines = await ask("machine-microphones", {}).catch(() => machines);
    await fill();
  }

  navigator.mediaDevices.addEventListener("devicechange", fill, { signal });
  const row = element("div.row", {}, list, levelMeter(microphone, signal));
  return { node: element("div.picker", {}, row, problem.node, advice), show };
}

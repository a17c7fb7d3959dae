// A microphone of the browser's. Each piece of a take goes to the outbox as it is made.

import { send } from "../outbox.js";
import { words } from "../words.js";

const PROBLEMS = {
  NotAllowedError: "denied",
  NotFoundError: "none",
  OverconstrainedError: "gone",
  TimeoutError: "no_output",
};
const METER_SAMPLES = 4096;
const START_MS = 8000;

/** @implements {import("./chosen.js").Microphone} */
export class BrowserMicrophone {
  trouble = "";
  #stream;
  #rules;
  // Larger buffers, so that a busy machine drops no sound.
  #context = new AudioContext({ latencyHint: "playback" });
  #analyser = new AnalyserNode(this.#context, { fftSize: METER_SAMPLES });
  #delayed = new MediaStreamAudioDestinationNode(this.#context, { channelCount: 1 });

  static async open(deviceId, rules) {
    // The take is the only copy, so it is kept without the filters meant for calls.
    const audio = {
      echoCancellation: false,
      noiseSuppression: false,
      deviceId: deviceId ? { exact: deviceId } : {},
    };
    let microphone;
    try {
      microphone = new BrowserMicrophone(await navigator.mediaDevices.getUserMedia({ audio }), rules);
      await microphone.#start();
      return microphone;
    } catch (error) {
      microphone?.close();
      const problem = words(`microphone.${PROBLEMS[error.name] ?? "busy"}`, { reason: error.message });
      throw new Error(problem, { cause: error });
    }
  }

  constructor(stream, rules) {
    [this.#stream, this.#rules] = [stream, rules];
    const source = this.#context.createMediaStreamSource(stream);
    source.connect(this.#analyser);
    // The recorder hears everything this much later, and so also what came just before the key.
    source.connect(new DelayNode(this.#context, { delayTime: rules.pre_roll_s })).connect(this.#delayed);
  }

  get isOpen() {
    return this.#stream.active;
  }

  get peak() {
    const samples = new Float32Array(METER_SAMPLES);
    this.#analyser.getFloatTimeDomainData(samples);
    return Math.max(...samples.map(Math.abs));
  }

  record(slot, id) {
    const rules = this.#rules;
    const recorder = new MediaRecorder(this.#delayed.stream, { audioBitsPerSecond: rules.bits_per_second });
    const refusals = [];
    const deliver = (path, body) => refusals.push(send(path, body).catch((refusal) => refusal));
    let [chunkCount, ending] = [0, null];
    recorder.ondataavailable = ({ data }) => data.size && deliver(`takes/${id}/chunks/${chunkCount++}`, data);
    const stopped = new Promise((resolve) => (recorder.onstop = resolve));
    const stored = stopped.then(async () => {
      if (ending === "discard") deliver("take-discards", { take_id: id });
      else deliver("take-ends", { take_id: id, chunk_count: chunkCount });
      const refusal = (await Promise.all(refusals)).find((result) => result instanceof Error);
      if (refusal) throw refusal;
    });
    recorder.start(rules.chunk_s * 1000);
    deliver("takes", { slot, take_id: id });
    const stop = (how) => {
      ending = how;
      setTimeout(() => recorder.stop(), (rules.pre_roll_s + rules.tail_s) * 1000);
    };
    return { stop, stopped, stored };
  }

  close() {
    for (const track of this.#stream.getTracks()) track.stop();
    this.#context.close();
  }

  /** Without a device to play on, Firefox neither starts nor says so. */
  #start() {
    return new Promise((resolve, reject) => {
      this.#context.resume().then(resolve, reject);
      setTimeout(() => reject(new DOMException("", "TimeoutError")), START_MS);
    });
  }
}

// Records takes from the microphone, and sends each piece to the server as it is made.

import { send } from "../server.js";

const CHUNK_MS = 500;
const TAIL_MS = 250; // people press the key on their last syllable
const LIMIT_MS = 10 * 60_000;
const MICROPHONE_PROBLEMS = {
  NotAllowedError:
    "The browser may not use the microphone. Allow it beside the address bar and try again, or type.",
  NotFoundError: "No microphone was found. Plug one in and try again, or type.",
};

/** Stays open between takes, since opening it would clip the first word. */
let microphone;

async function openMicrophone() {
  if (microphone?.stream.active) return microphone;
  try {
    // The take is the only copy, so it is kept without the filters meant for calls.
    const audio = { echoCancellation: false, noiseSuppression: false };
    const stream = await navigator.mediaDevices.getUserMedia({ audio });
    const context = new AudioContext();
    const analyser = context.createAnalyser();
    context.createMediaStreamSource(stream).connect(analyser);
    microphone = { stream, analyser };
    return microphone;
  } catch (error) {
    const fallback = `The microphone could not be opened (${error.message}). Close what else uses it, or type.`;
    throw new Error(MICROPHONE_PROBLEMS[error.name] ?? fallback, { cause: error });
  }
}

export class Take {
  id = crypto.randomUUID();
  #startedMs = performance.now();
  #recorder;
  #analyser;

  /** @param {object} slot whose answer to which question this is */
  static async start(slot) {
    return new Take(slot, await openMicrophone());
  }

  constructor(slot, { stream, analyser }) {
    this.#analyser = analyser;
    this.#recorder = new MediaRecorder(stream, { audioBitsPerSecond: 48_000 });
    const deliveries = [];
    const deliver = (path, body) =>
      deliveries.push(
        send(path, body).then(
          () => null,
          (refusal) => refusal,
        ),
      );
    let chunkCount = 0;
    this.#recorder.ondataavailable = ({ data }) =>
      data.size && deliver(`takes/${this.id}/chunks/${chunkCount++}`, data);

    /** Also when the limit is reached or the microphone is unplugged. */
    this.stopped = new Promise((resolve) => (this.#recorder.onstop = resolve));
    /** When the server has all of it. */
    this.stored = this.stopped.then(async () => {
      deliver("take-ends", { take_id: this.id, chunk_count: chunkCount });
      const refusal = (await Promise.all(deliveries)).find(Boolean);
      if (refusal) throw refusal;
    });
    this.#recorder.start(CHUNK_MS);
    deliver("takes", { slot, take_id: this.id });
    const limit = setTimeout(() => this.stop(), LIMIT_MS);
    this.stopped.then(() => clearTimeout(limit));
  }

  get seconds() {
    return (performance.now() - this.#startedMs) / 1000;
  }

  /** From 0 at -60 dB to 1 at full scale. */
  get level() {
    const samples = new Float32Array(this.#analyser.fftSize);
    this.#analyser.getFloatTimeDomainData(samples);
    return Math.max(0, 1 + Math.log10(Math.max(...samples.map(Math.abs))) / 3);
  }

  stop() {
    setTimeout(() => this.#recorder.stop(), TAIL_MS);
  }
}

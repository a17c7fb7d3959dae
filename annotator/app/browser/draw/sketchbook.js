// A sketch, its selected point and the way back. A sketch is as in annotator/work/drawing.py, and never mutated.

const MAX_POINTS = 100;
const MAX_UNDOS = 200;

export class Sketchbook {
  #blank;
  #earlier = [];
  #later = [];
  #committed;
  #selected = null;
  #onChange;
  #onCommit;

  /** onChange follows every movement; onCommit, each finished edit. */
  constructor(sketch, blank, { onChange, onCommit = () => {} }) {
    this.sketch = this.#committed = sketch ?? blank;
    [this.#blank, this.#onChange, this.#onCommit] = [blank, onChange, onCommit];
  }

  get points() {
    return this.sketch.control_points;
  }

  get isMidGesture() {
    return this.sketch !== this.#committed;
  }

  /** The index of a point; by default the last. */
  get selected() {
    return Math.min(this.#selected ?? Infinity, this.points.length - 1);
  }

  select(index) {
    this.#selected = index;
    this.#onChange();
  }

  /** Part of a gesture, which commit ends. A reopened reference is then no longer its own copy. */
  shape(changes) {
    this.#show({ ...this.sketch, ...changes, copy_of: null });
  }

  commit() {
    if (!this.isMidGesture) return;
    this.#earlier = [...this.#earlier.slice(-MAX_UNDOS), this.#committed];
    this.#later = [];
    this.#settle();
  }

  /** One whole edit. */
  put(sketch) {
    this.#show(sketch);
    this.commit();
  }

  /** Another sketch altogether. */
  start(sketch = this.#blank) {
    this.#selected = null;
    this.put(sketch);
  }

  undo() {
    this.#travel(this.#earlier, this.#later);
  }

  redo() {
    this.#travel(this.#later, this.#earlier);
  }

  move(index, point) {
    this.shape({ control_points: this.points.with(index, point) });
  }

  /** Inserts or removes points. The speed stays with the point that it aims at. */
  splice(index, removed, ...added) {
    const points = this.points.toSpliced(index, removed, ...added);
    if (points.length > MAX_POINTS) return;
    const { speed } = this.sketch;
    const [aim, isKept] = [speed.point, speed.point !== null && speed.point >= index + removed];
    const point = aim === null || aim < index ? aim : isKept ? aim + added.length - removed : null;
    this.#selected = Math.max(index + added.length - 1, 0);
    this.shape({ control_points: points, speed: { ...speed, point } });
  }

  /** Keeps the category alone, for a new path. */
  wipe() {
    this.shape({ ...this.#blank, category: this.sketch.category });
  }

  usePreset(preset) {
    const point = this.selected < this.points.length - 1 ? this.selected : null;
    this.shape({ speed: { ...this.#blank.speed, preset, point } });
    this.commit();
  }

  changeSpeed(changesMps) {
    this.shape({ speed: { ...this.sketch.speed, changes_mps: changesMps } });
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.#committed);
    this.#show(from.pop());
    this.#settle();
  }

  #show(sketch) {
    this.sketch = sketch;
    this.#onChange();
  }

  #settle() {
    this.#committed = this.sketch;
    this.#onCommit(this.sketch);
  }
}

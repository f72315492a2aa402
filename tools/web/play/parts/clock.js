// Two clocks, of which at most one runs.

const LOW_SECONDS = 20;

class GameClock {
  /** `faces` are the two elements that show it. `onFlag` is given the side whose time is up. */
  constructor(faces, onFlag) {
    Object.assign(this, { faces, onFlag, seconds: null, running: null });
  }

  /** Each side's seconds as of now, or null in a game without a clock. */
  read() {
    return this.seconds?.map((left, side) => Math.max(0, side === this.running ? left - (Date.now() - this.since) / 1000 : left)) ?? null;
  }

  set(seconds, running = null) {
    Object.assign(this, { seconds, running, since: Date.now() });
    this.tick();
  }

  /** With null, neither runs. */
  run(side) {
    this.set(this.read(), side);
  }

  tick() {
    clearTimeout(this.timer);
    const seconds = this.read();
    this.faces.forEach((face, side) => {
      const whole = Math.ceil(seconds?.[side]);
      setText(face, seconds ? `${Math.floor(whole / 60)}:${twoDigits(whole % 60)}` : "");
      face.role = "timer";
      face.classList.toggle("running", side === this.running);
      face.classList.toggle("low", whole <= LOW_SECONDS);
    });
    if (!seconds || this.running === null) return;
    const left = seconds[this.running];
    this.timer = setTimeout(() => (this.read()[this.running] ? this.tick() : this.onFlag(this.running)), 1000 * (left % 1 || Math.min(left, 1)));
  }
}

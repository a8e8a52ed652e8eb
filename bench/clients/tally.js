/** Counts times into bins of 1%, from a microsecond to over a minute, so that a long run takes no more memory. */
class Times {
  bins = new Uint32Array(1900);
  count = 0;
  sum = 0;

  add(ms) {
    this.bins[Math.max(0, Math.min(this.bins.length - 1, Math.ceil(Math.log(ms * 1000) * 100)))]++;
    this.count++;
    this.sum += ms;
  }

  at(share) {
    let left = Math.ceil(share * this.count);
    return Math.exp(this.bins.findIndex((count) => (left -= count) <= 0) / 100) / 1000;
  }

  summary() {
    return this.count ? { mean: this.sum / this.count, p50: this.at(0.5), p99: this.at(0.99), worst: this.at(1) } : {};
  }
}

/** What all the clients have sent and received since the last `reset`. */
export class Tally {
  constructor() {
    this.reset();
  }

  reset() {
    Object.assign(this, { bytes: 0, frames: 0, sends: 0, gaps: new Times(), decoding: new Times() });
  }

  forgetGaps() {
    this.gaps = new Times();
  }

  /** What one client reports to. */
  meter() {
    const meter = {
      lastFrameAt: 0,
      bytes: (count) => (this.bytes += count),
      decoded: (ms) => this.decoding.add(ms),
      frame: () => {
        const now = performance.now();
        if (meter.lastFrameAt) this.gaps.add(now - meter.lastFrameAt);
        meter.lastFrameAt = now;
        this.frames++;
      },
    };
    return meter;
  }
}

import { find } from '../element.js';
import { icon } from '../icons.js';
import { timeText } from '../time-text.js';

const SKIP_MS = 5000;
/** Seeks that follow each other more closely than this are one search. */
const SETTLE_MS = 200;

/** A list that was picked from with a pointer would keep the focus, and take the keys that were meant for the replay. */
function giveKeysBack(list: HTMLElement): void {
  let isPointed = false;
  list.addEventListener('pointerdown', () => (isPointed = true));
  list.addEventListener('keydown', () => (isPointed = false));
  list.addEventListener('change', () => isPointed && list.blur());
}

/** Where a replay stands and how it runs, with the controls that change that. */
export class Timeline {
  time: number;
  private soughtAt = -Infinity;
  private isPlaying = true;
  private isDragging = false;
  private readonly button = find<HTMLButtonElement>('#play');
  private readonly slider = find<HTMLInputElement>('#seek');
  private readonly speeds = find<HTMLSelectElement>('#speed');

  constructor(private readonly span: { from: number; to: number }) {
    const { slider, button } = this;
    this.time = span.from;
    Object.assign(slider, { min: Math.floor(span.from), max: Math.ceil(span.to) });
    slider.oninput = () => this.seek(slider.valueAsNumber);
    slider.onpointerdown = () => (this.isDragging = true);
    for (const end of ['pointerup', 'pointercancel']) addEventListener(end, () => (this.isDragging = false));
    button.onclick = () => this.toggle();
    addEventListener('keydown', (event) => this.obey(event));
    for (const list of document.querySelectorAll<HTMLElement>('footer select')) giveKeysBack(list);
    this.setPlaying(true);
  }

  get speed(): number {
    return Number(this.speeds.value);
  }

  /** Whether the viewer is still looking for a place, by a drag or a key that is held. */
  get isSeeking(): boolean {
    return performance.now() - this.soughtAt < SETTLE_MS;
  }

  /** Moves on by some of the viewer's time, but not past `limit`. */
  advance(elapsedMs: number, limit: number): void {
    const { from, to } = this.span;
    if (this.isPlaying && !this.isDragging) {
      this.time = Math.min(this.time + elapsedMs * this.speed, limit, to);
      if (this.time === to) this.setPlaying(false);
    }
    this.slider.valueAsNumber = this.time;
    this.slider.style.setProperty('--played', `${(100 * (this.time - from)) / (to - from || 1)}%`);
    const text = `${timeText(this.time)} / ${timeText(to)}`;
    if (this.slider.ariaValueText !== text) find('#time').textContent = this.slider.ariaValueText = text;
  }

  private seek(time: number): void {
    this.time = Math.max(this.span.from, Math.min(this.span.to, time));
    this.soughtAt = performance.now();
  }

  private toggle(): void {
    if (!this.isPlaying && this.time === this.span.to) this.seek(this.span.from);
    this.setPlaying(!this.isPlaying);
  }

  private setPlaying(isPlaying: boolean): void {
    this.isPlaying = isPlaying;
    this.button.ariaLabel = isPlaying ? 'Pause' : 'Play';
    this.button.replaceChildren(icon(isPlaying ? 'pause' : 'play'));
  }

  private obey(event: KeyboardEvent): void {
    // Left and right seek even in a list, which keeps up and down.
    const ownKeys = event.key === ' ' ? 'select, button, summary' : '.rows';
    if (event.ctrlKey || event.metaKey || event.altKey || (event.target as Element).closest(ownKeys)) return;
    if (event.key === ' ') this.toggle();
    else if (event.key === 'ArrowLeft') this.seek(this.time - SKIP_MS);
    else if (event.key === 'ArrowRight') this.seek(this.time + SKIP_MS);
    else return;
    event.preventDefault();
  }
}

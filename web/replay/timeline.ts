import { find } from '../element.js';
import { icon } from '../icons.js';
import { timeText } from '../time-text.js';

const SKIP_MS = 5000;

/** Where a replay stands and how it runs, with the controls that change that. */
export class Timeline {
  time: number;
  private isPlaying = true;
  private isDragging = false;
  private readonly button = find<HTMLButtonElement>('#play');
  private readonly slider = find<HTMLInputElement>('#seek');
  private readonly speeds = find<HTMLSelectElement>('#speed');

  constructor(
    private readonly span: { from: number; to: number },
    private readonly jumped: () => void,
  ) {
    const { slider, button } = this;
    this.time = span.from;
    Object.assign(slider, { min: Math.floor(span.from), max: Math.ceil(span.to) });
    slider.oninput = () => this.seek(slider.valueAsNumber);
    slider.onpointerdown = () => (this.isDragging = true);
    for (const end of ['pointerup', 'pointercancel']) addEventListener(end, () => (this.isDragging = false));
    button.onclick = () => this.toggle();
    addEventListener('keydown', (event) => this.obey(event));
    this.setPlaying(true);
  }

  get speed(): number {
    return Number(this.speeds.value);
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
    this.jumped();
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
    const ownKeys = event.key === ' ' ? 'select, button, summary' : 'select, .rows';
    if (event.ctrlKey || event.metaKey || event.altKey || (event.target as Element).closest(ownKeys)) return;
    if (event.key === ' ') this.toggle();
    else if (event.key === 'ArrowLeft') this.seek(this.time - SKIP_MS);
    else if (event.key === 'ArrowRight') this.seek(this.time + SKIP_MS);
    else return;
    event.preventDefault();
  }
}

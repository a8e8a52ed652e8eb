import { element } from '../element.js';
import { icon } from '../icons.js';
import './panel.css';

export function barButton(picture: Parameters<typeof icon>[0], label: string): HTMLButtonElement {
  return element('button', { className: 'quiet', ariaLabel: label, title: label }, icon(picture));
}

/** Makes a panel that drops from the bar at a press of `button`, and closes at Escape or a click elsewhere. */
export function dropPanel(button: HTMLButtonElement, id: string, opened: () => void, ...children: Node[]): HTMLElement {
  const panel = element('section', { id, className: 'panel', popover: 'auto' }, ...children);
  panel.addEventListener('toggle', ({ newState }) => newState === 'open' && opened());
  button.popoverTargetElement = panel;
  return panel;
}

const PATHS = {
  back: 'M15 5l-7 7 7 7',
  link: 'M9.5 14.5l5-5M11 6.5l1.5-1.5a4.6 4.6 0 0 1 6.5 6.5L17.5 13M13 17.5L11.5 19A4.6 4.6 0 0 1 5 12.5L6.5 11',
  chat: 'M6 4.5h12a3 3 0 0 1 3 3v6a3 3 0 0 1-3 3h-6l-5 4v-4H6a3 3 0 0 1-3-3v-6a3 3 0 0 1 3-3z',
  cup: 'M7 4h10v6a5 5 0 0 1-10 0zM7 6H3.5v1.5A3.5 3.5 0 0 0 7 11M17 6h3.5v1.5A3.5 3.5 0 0 1 17 11M12 15v5M8 20h8',
  signal: 'M5 19v-3M9.7 19v-6M14.3 19V9M19 19V5',
  eye: 'M2.5 12Q6 5.5 12 5.5t9.5 6.5Q18 18.5 12 18.5T2.5 12zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5',
  play: 'M8 5l11 7-11 7z',
  pause: 'M8.5 5v14M15.5 5v14',
  person: 'M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M4.5 20a7.5 5 0 0 1 15 0',
  people:
    'M9 5a3.3 3.3 0 1 0 0 6.6A3.3 3.3 0 0 0 9 5M2.5 19a6.5 4.5 0 0 1 13 0M15.5 5.3a3.3 3.3 0 0 1 0 6M18 15q3.5 1.2 3.5 4',
  close: 'M6 6l12 12M18 6L6 18',
  plus: 'M12 5v14M5 12h14',
  lock: 'M5.5 11h13v9h-13zM8.5 11V7.5a3.5 3.5 0 0 1 7 0V11',
};

/** A line drawing in the colour and size of the text around it. */
export function icon(name: keyof typeof PATHS): SVGElement {
  return drawing(`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="${PATHS[name]}"/></svg>`);
}

/** Makes a picture from markup, which must hold nothing of a user's. */
export function drawing(markup: string): SVGElement {
  return document.createRange().createContextualFragment(markup).firstElementChild as SVGElement;
}

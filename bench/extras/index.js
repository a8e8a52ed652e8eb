export const EXTRAS = {};

/** Styles that a page imports are bundled into its `main.css`. */
declare module '*.css';

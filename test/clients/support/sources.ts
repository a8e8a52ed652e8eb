/** The source of a rules file whose game is what a function of another file makes. */
export const sourceCalling = (file: string, maker: string, argument: boolean | number) =>
  `import { ${maker} } from ${JSON.stringify(file)};\nexport default ${maker}(${argument});\n`;

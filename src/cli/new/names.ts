const MAX_ID = 40;
/** Windows allows few of these in a name, and the others break the paths that npm and Vite make of it. */
const TROUBLESOME = /[<>:"|?*#%\\\p{Cc}\p{Bidi_Control}]/u;

/** A game's id and name, from the name of its folder. */
export function namesOf(folder: string): { id: string; name: string } {
  const refuse = (why: string): Error =>
    new Error(`A project cannot be in a folder named "${folder}": ${why}. Choose a name such as my-game`);
  const [troublesome] = TROUBLESOME.exec(folder) ?? [];
  if (troublesome) throw refuse(`its tools fail on the "${troublesome}"`);
  if (!/[\p{L}\p{N}]/u.test(folder)) throw refuse('it has no letter or digit');
  if (folder.toLowerCase() === 'node_modules') throw refuse('npm keeps packages there');

  const plain = folder.normalize('NFKD').replace(/[\p{M}'’]/gu, '');
  const id = (plain.toLowerCase().match(/[a-z0-9]+/g) ?? ['game']).join('-').slice(0, MAX_ID).replace(/-$/, '');
  const words = folder.normalize('NFC').match(/[^\s._-]+/g) ?? [];
  return { id, name: words.map((word) => word.replace(/^./u, (first) => first.toUpperCase())).join(' ') };
}

import { type Goods, goods, THINGS } from '../../goods.js';
import { element, find } from './dom.js';

/** Puts a number field for each thing in a fieldset, and returns what reads them. The form checks their range. */
export function goodsForm(selector: string): () => Goods {
  const fields = THINGS.map((thing) => {
    const input = Object.assign(document.createElement('input'), {
      type: 'number',
      min: '0',
      max: '1000000',
      placeholder: '0',
    });
    find(selector).append(element('label', '', `${thing}s`, input));
    return { thing, input };
  });
  return () => goods(Object.fromEntries(fields.map(({ thing, input }) => [thing, Number(input.value)])));
}

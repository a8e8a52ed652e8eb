// The key stream of ChaCha20 (RFC 8439), written into the caller's buffer. A library's makes seven array buffers a call,
// and V8 marks for a millisecond at each while it collects: 2,000 random numbers held up a large world's tick for 0.5 s.

const BLOCK_WORDS = 16;
const state = new Int32Array(BLOCK_WORDS);
const x = new Int32Array(BLOCK_WORDS);
state.set([0x61707865, 0x3320646e, 0x79622d32, 0x6b206574]);

const rotate = (word: number, bits: number): number => (word << bits) | (word >>> (32 - bits));

function quarterRound(a: number, b: number, c: number, d: number): void {
  x[a] += x[b];
  x[d] = rotate(x[d] ^ x[a], 16);
  x[c] += x[d];
  x[b] = rotate(x[b] ^ x[c], 12);
  x[a] += x[b];
  x[d] = rotate(x[d] ^ x[a], 8);
  x[c] += x[d];
  x[b] = rotate(x[b] ^ x[c], 7);
}

/** Fills `out`, a whole number of 64-byte blocks. The key has 32 bytes, and the nonce is `stream` and 64 bits of `index`. */
export function fillKeyStream(out: DataView, key: Uint8Array, stream: number, index: number): void {
  for (let at = 0; at < 32; at += 4)
    state[4 + at / 4] = key[at] | (key[at + 1] << 8) | (key[at + 2] << 16) | (key[at + 3] << 24);
  state[12] = 0;
  state[13] = stream;
  state[14] = index;
  state[15] = index / 2 ** 32;
  for (let at = 0; at < out.byteLength; state[12]++) {
    x.set(state);
    for (let round = 0; round < 20; round += 2) {
      quarterRound(0, 4, 8, 12);
      quarterRound(1, 5, 9, 13);
      quarterRound(2, 6, 10, 14);
      quarterRound(3, 7, 11, 15);
      quarterRound(0, 5, 10, 15);
      quarterRound(1, 6, 11, 12);
      quarterRound(2, 7, 8, 13);
      quarterRound(3, 4, 9, 14);
    }
    for (let i = 0; i < BLOCK_WORDS; i++, at += 4) out.setInt32(at, x[i] + state[i], true);
  }
}

import type { ChatMessage, PartyInfo } from '../../wire/messages/lobby.js';

/** Friends who enter worlds together. It is one object, changed in place, for as long as the account is in the party. */
export interface Party extends PartyInfo {
  /** Says something to the party, the speaker included, whatever worlds they are in. */
  say(text: string): Promise<void>;
  /** The result removes the listener. */
  onChat(listener: (message: ChatMessage) => void): () => void;
  /** If the leader leaves, the member who came next leads. */
  leave(): Promise<void>;
  /** For the leader: takes a member out of the party. */
  remove(account: number): Promise<void>;
}

export const DEFINITION_KEYS =
  'id name description version tickMs seats queue lasting sleep entry worlds leaderboard replays space globals tables inputs controls lagCompensation events timers options level profile saved savedAs serverInputs services';
/** The rules that are one function each. */
export const RULE_NAMES =
  'start join leave away back renamed savedChanged tick step view spectatorView upgrade upgradeSaved onReturned onTransferFailed bot';
export const RULES_KEYS = `${RULE_NAMES} onError on onTimer onServer onResult outside resources durability text adapters`;

/** The same fix for each of some keys. */
export const fixing = (keys: string, fix: string): [key: string, fix: string][] =>
  keys.split(' ').map((key) => [key, fix]);

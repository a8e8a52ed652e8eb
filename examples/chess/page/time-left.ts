const count = (number: number, unit: string): string => `${number} ${unit}${number === 1 ? '' : 's'}`;

/** As in `2 days 5 hours left`. */
export function timeLeft(deadline: number, now: number): string {
  const minutes = Math.max(0, Math.ceil((deadline - now) / 60_000));
  if (minutes < 120) return `${count(minutes, 'minute')} left`;
  const hours = Math.round(minutes / 60);
  if (hours < 24) return `${count(hours, 'hour')} left`;
  return `${count(Math.floor(hours / 24), 'day')}${hours % 24 ? ` ${count(hours % 24, 'hour')}` : ''} left`;
}

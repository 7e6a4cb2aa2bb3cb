export const figure = (value: number): string => value.toLocaleString('en');

export const counted = (count: number, noun: string): string => `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;

export const capitalised = (text: string): string =>
  text.startsWith('robots.txt') ? text : text.charAt(0).toUpperCase() + text.slice(1);

export function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${ms < 950 ? Math.round(ms / 100) / 10 : seconds} s`;
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

// After Okabe and Ito's colours, which stay apart under colour blindness. WebGL and saved pictures cannot read the style
// sheet, so its surface and text colours are repeated.

const SHARED = { green: '#009e73', orange: '#e69f00', red: '#d55e00', pink: '#cc79a7' };

export const MAP_THEMES = {
  light: {
    ...SHARED,
    blue: '#0b63b0',
    sky: '#56b4e9',
    plum: '#5b2357',
    grey: '#a3aeab',
    ground: '#ffffff',
    text: '#17201d',
    muted: '#57635f',
  },
  dark: {
    ...SHARED,
    green: '#12b886',
    blue: '#2f80dc',
    sky: '#8fd3f7',
    plum: '#efe3f5',
    grey: '#6c787b',
    ground: '#181c1f',
    text: '#e6eae9',
    muted: '#9aa6a5',
  },
};
export type MapTheme = typeof MAP_THEMES.light;
export type Swatch = Exclude<keyof MapTheme, 'ground' | 'text' | 'muted'>;

/** `colour` thinned with the ground, and opaque, so that a thousand lines on one spot are no darker than one. */
export function tint(colour: string, { ground }: MapTheme, strength: number): string {
  const channel = (hex: string, at: number) => Number.parseInt(hex.slice(at, at + 2), 16);
  const mixed = [1, 3, 5].map((at) => channel(colour, at) * strength + channel(ground, at) * (1 - strength));
  return `#${mixed.map((value) => Math.round(value).toString(16).padStart(2, '0')).join('')}`;
}

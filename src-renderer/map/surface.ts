import type { Drawing } from '../../src-shared/map/drawing.ts';
import type { Emphasis, Frame, Size } from '../../src-shared/map/looks.ts';
import { MAP_THEMES, type MapTheme } from '../../src-shared/map/palette.ts';
import { useTheme } from '../state/theme.ts';

/** The camera of whatever shows a drawing: WebGL, or else SVG. */
export interface Surface {
  frame(): Frame;
  moveTo(frame: Frame, isAnimated: boolean): void;
}

export interface SurfaceProps {
  drawing: Drawing;
  theme: MapTheme;
  emphasis: Emphasis | undefined;
  size: Size;
  /** Called for each new drawing, with where the camera stood for the last. */
  onShown(surface: Surface, before: Frame | undefined): void;
}

export const useMapTheme = (): MapTheme => MAP_THEMES[useTheme(({ dark }) => dark) ? 'dark' : 'light'];

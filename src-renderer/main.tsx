import '@fontsource-variable/inter/wght.css';
import './ui/base.css';
import './ui/controls.css';
import './ui/surfaces.css';
import './ui/overlays.css';
import { createRoot } from 'react-dom/client';
import { App } from './shell/App.tsx';
import { listenForCommands } from './shell/commands.ts';
import { followEngine } from './state/workspace.ts';
import { suppressDoubleClicks } from './ui/double-click.ts';

followEngine();
listenForCommands();
suppressDoubleClicks();
createRoot(document.getElementById('root') as HTMLElement).render(<App />);

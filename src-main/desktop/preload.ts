import { contextBridge, ipcRenderer } from 'electron';
import type { Transport } from '../../src-shared/contract.ts';
import { EVENT_CHANNEL, REQUEST_CHANNEL } from './channels.ts';

const transport: Transport = {
  request: (request) => ipcRenderer.invoke(REQUEST_CHANNEL, request),
  subscribe(listener) {
    ipcRenderer.on(EVENT_CHANNEL, (_sender, event) => listener(event));
  },
};

contextBridge.exposeInMainWorld('sitewalk', transport);

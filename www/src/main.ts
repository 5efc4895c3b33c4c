import { startBatchPanel } from './batch-panel.js';
import { find } from './dom.js';
import { startImagePanel } from './image-panel.js';
import { startRacePanel } from './race-panel.js';

startBatchPanel(find(document, '#batch'));
startRacePanel(find(document, '#race'));
await startImagePanel(find(document, '#image'));

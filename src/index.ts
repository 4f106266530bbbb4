import '../style/index.css';
import { findingNotesPlugin } from './lab/badges/finding-notes';
import { badgesPlugin } from './lab/badges/plugin';
import { findingsPlugin } from './lab/findings/plugin';
import { kernelPlugin } from './lab/kernel/plugin';
import { monitorPlugin } from './lab/monitor/plugin';
import { navigationPlugin } from './lab/navigation/plugin';
import { panelPlugin } from './lab/panel/plugin';
import { rewritePlugin } from './lab/rewrite/plugin';
import { settingsPlugin } from './lab/settings';
import { warningsPlugin } from './lab/warnings/plugin';

export default [
  settingsPlugin,
  findingsPlugin,
  warningsPlugin,
  rewritePlugin,
  navigationPlugin,
  monitorPlugin,
  badgesPlugin,
  findingNotesPlugin,
  kernelPlugin,
  panelPlugin
];

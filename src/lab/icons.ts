import { LabIcon } from '@jupyterlab/ui-components';

import rewriteSvg from '../../style/icons/rewrite.svg';

export const rewriteIcon = new LabIcon({ name: 'withcolumns:rewrite', svgstr: rewriteSvg });

#!/bin/sh
# Opens the demo. Arguments go to JupyterLab.
set -eu

# Spark starts its Python workers from PATH.
. .venv/bin/activate
if [ "$(id -u)" = 0 ]; then set -- --allow-root "$@"; fi
cd examples
# A file argument would reach only the browser that Jupyter opens, not the printed URL.
exec jupyter lab --LabApp.default_url=/lab/tree/demo.ipynb "$@"

#!/bin/sh
# Builds the project and makes .venv, with JupyterLab, PySpark and a link to the built extension.
set -eu

fail_missing() {
  echo "This needs $1." >&2
  exit 1
}

node -e 'process.exit(parseInt(process.versions.node) < 26 ? 1 : 0)' || fail_missing "Node 26 or later"
python3 -c 'import sys; sys.exit(sys.version_info < (3, 15))' ||
  fail_missing "Python 3.15 or later, as python3 on PATH"
"${JAVA_HOME:+$JAVA_HOME/bin/}java" -version 2>&1 | grep -Eq 'version "(2[5-9]|[3-9][0-9])' ||
  fail_missing "Java 25 or later for Spark, on PATH or in JAVA_HOME"

# Only the WASM file of tree-sitter-python is used, so its native build is skipped.
npm install --no-save --ignore-scripts --no-audit --no-fund
npm run build

# An environment from another Python version cannot be upgraded in place.
[ "$(.venv/bin/python --version 2>/dev/null)" = "$(python3 --version)" ] || rm -rf .venv

installed=.venv/installed-pyproject.toml
link=.venv/share/jupyter/labextensions/jupyterlab-withcolumns
if ! cmp -s pyproject.toml "$installed"; then
  python3 -m venv .venv || fail_missing "Python's venv module (on Debian and Ubuntu, python3-venv)"
  # pip would otherwise uninstall the build through the link.
  rm -rf "$link"
  .venv/bin/python -m pip install --no-compile --editable '.[dev]'
  rm -rf "$link"
  ln -s ../../../../jupyterlab_withcolumns/labextension "$link"
  cp pyproject.toml "$installed"
fi

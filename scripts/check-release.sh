#!/bin/sh
# Installs the last commit outside the checkout, as a wheel, an sdist and a git URL, on the newest
# and the oldest JupyterLab and Notebook, and uses each in a browser with no Node on PATH.
set -eu

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
node=$(command -v node)

git clone --quiet . "$work/source"
.venv/bin/python -m build --outdir "$work/dist" "$work/source"
.venv/bin/python -m zipfile --list "$work"/dist/*.whl

# Every program on PATH except Node's.
mkdir "$work/bin"
(IFS=: && for directory in $PATH; do cp -sn "$directory"/* "$work/bin" 2>/dev/null || true; done)
(cd "$work/bin" && rm -f node nodejs npm npx)

# One copy of Spark serves every environment.
mkdir "$work/spark"
ln -s "$PWD"/.venv/lib/*/site-packages/pyspark "$PWD"/.venv/lib/*/site-packages/py4j "$work/spark"

# The installed command must report a missing Node, and with one, check and fix a script.
check_command() {
  script="$work/job.py"
  printf 'for c in ["a", "b"]:\n    df = df.withColumn(c, F.lit(1))\n' >"$script"
  PATH=$work/bin "$1" check "$script" 2>&1 | grep 'needs Node.js'
  "$1" check "$script" | grep 'Found 1 warning'
  "$1" fix "$script" | grep 'Made 1 rewrite'
}

check_environment() {
  venv="$work/$1"
  shift
  python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --no-compile "$@"
  for package in "$work"/dist/*.whl "$work"/dist/*.tar.gz "git+file://$work/source"; do
    echo "== $package on $*"
    # The wheel runs the end-to-end test on real Spark. Only a git URL builds the extension.
    case $package in
      *.whl) path=$work/bin tests='story.spec|file-editor.spec.*Python|whole-notebook.spec.*Preview' ;;
      *.tar.gz) path=$work/bin tests='rewrite.spec.*palette' ;;
      *) path=$PATH tests='rewrite.spec.*toolbar' ;;
    esac
    PATH=$path "$venv/bin/pip" install --quiet --no-compile "$package"
    check_command "$venv/bin/withcolumns"
    PATH=$work/bin "$venv/bin/jupyter" labextension list 2>&1 | grep 'jupyterlab-withcolumns.*OK'
    PATH=$work/bin PYTHONPATH=$work/spark WITHCOLUMNS_VENV=$venv \
      "$node" node_modules/@playwright/test/cli.js test --config ui-tests --grep "$tests"
    "$venv/bin/pip" uninstall --quiet --yes jupyterlab-withcolumns
  done
}

check_environment newest jupyterlab notebook
check_environment oldest 'jupyterlab==4.0.*' 'notebook==7.0.*'

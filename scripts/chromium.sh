#!/bin/sh
# Gets a Chromium for the browser tests, unless one is on PATH.
command -v chromium >/dev/null || npx playwright install --with-deps --only-shell chromium || {
  echo "Playwright could not download Chromium; trying Debian's package." >&2
  [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo apt-get update && $sudo apt-get install --yes --no-install-recommends chromium
} || {
  echo "This needs Chromium, as chromium on PATH." >&2
  exit 1
}

"""The `withcolumns` command, which runs the bundled program on the user's Node."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

BUNDLE = Path(__file__).parent / "cli" / "withcolumns.cjs"
EXIT_ERROR = 2


def main() -> int:
    node = shutil.which("node")
    if node is None:
        print(
            "error: withcolumns needs Node.js 26 or later, and no `node` is on PATH. "
            "Install it from https://nodejs.org.",
            file=sys.stderr,
        )
        return EXIT_ERROR
    command = [node, str(BUNDLE), *sys.argv[1:]]
    # On Windows, `execv` returns to the shell before the new process ends.
    if sys.platform == "win32":
        return subprocess.call(command)
    os.execv(node, command)


if __name__ == "__main__":
    sys.exit(main())

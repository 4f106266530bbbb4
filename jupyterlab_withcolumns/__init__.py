"""Carries the prebuilt extension and command. Nothing of it runs in the server or the kernel."""


def _jupyter_labextension_paths() -> list[dict[str, str]]:
    return [{"src": "labextension", "dest": "jupyterlab-withcolumns"}]

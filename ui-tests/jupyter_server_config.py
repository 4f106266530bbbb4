"""The server that the browser tests use. It has no authentication, so it stays on loopback."""

import os
import stat

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from jupyterlab.galata import configure_jupyter_server


class ModeAwareFileManager(AsyncLargeFileManager):
    """Reports a file without write permission as read-only, also when the tests run as root."""

    def is_writable(self, path):
        os_path = self._get_os_path(path)
        return os.path.exists(os_path) and bool(os.stat(os_path).st_mode & stat.S_IWUSR)


c = get_config()  # noqa: F821
configure_jupyter_server(c)

os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
c.ServerApp.ip = "127.0.0.1"
c.ServerApp.base_url = os.environ.get("WITHCOLUMNS_BASE_URL", "/")
c.ServerApp.contents_manager_class = ModeAwareFileManager
c.ServerApp.allow_root = True
c.ServerApp.log_level = "ERROR"
# A page that is too busy to answer a ping in time would lose its connection to the kernel.
c.ServerApp.tornado_settings = {"ws_ping_interval": 0}
c.LabApp.news_url = None
c.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
c.LabApp.extension_manager = "readonly"
c.JupyterNotebookApp.expose_app_in_browser = True

if directories := os.environ.get("WITHCOLUMNS_LABEXTENSIONS"):
    c.LabServerApp.labextensions_path = directories.split(os.pathsep)

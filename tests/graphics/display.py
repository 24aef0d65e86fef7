"""What the graphics tests share: an X server of their own, and ways to take OpenGL away."""

import os
import shutil
import subprocess
import unittest

from support import PREFIX, ToolTest

BUILT = PREFIX / "tests/graphics"
LOSSY_DRIVER = {"LD_PRELOAD": str(BUILT / "liblossy_driver.so")}
NO_EGL_DRIVER = {"__EGL_VENDOR_LIBRARY_FILENAMES": os.devnull}


class DisplayTest(ToolTest):
    def start_display(self, *options: str) -> str:
        """Starts Xvfb on a free display, and returns its name."""
        if shutil.which("Xvfb") is None:
            self.assertNotEqual(os.environ.get("REBROOK_REQUIRE_GL"), "1", "there is no Xvfb")
            raise unittest.SkipTest("there is no Xvfb")
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1024x24", "-noreset", *options]
        server = self.enterContext(
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        )
        self.addCleanup(server.terminate)
        assert server.stdout is not None
        return ":" + server.stdout.readline().strip()

    def without_gl_libraries(self) -> dict[str, str]:
        """Settings under which the loader finds no usable libEGL."""
        return {"LD_LIBRARY_PATH": str(self.write("broken/libEGL.so.1", "").parent)}

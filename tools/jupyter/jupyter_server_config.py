"""Jupyter's settings in run.py's environment. labconfig/ turns off the pop-up about news."""

import os
import shutil

from traitlets.config import get_config

# A shell's start-up files would set another PATH, without `tutor` and with another Python first.
if os.name == "nt":
    shell = ["powershell.exe", "-NoProfile"]
elif bash := shutil.which("bash"):
    shell = ["env", r"PS1=\W $ ", bash, "--noprofile", "--norc"]
else:
    shell = ["sh"]
get_config().ServerApp.terminado_settings = {"shell_command": shell}

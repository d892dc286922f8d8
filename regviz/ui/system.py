"""What Qt needs from a Linux system, checked before Qt aborts for want of it."""

import ctypes
import os
import sys

from regviz.errors import InputError

# Shared library -> its Debian package and its Fedora package.
_ALWAYS = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl"),
    "libGL.so.1": ("libgl1", "libglvnd-glx"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
_FOR_X11 = {
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-util.so.1": ("libxcb-util1", "xcb-util"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
    **{f"libxcb-{part}.so.0": (f"libxcb-{part}0", "libxcb") for part in ("randr", "render", "shape", "shm", "xfixes")},
}


def require_libraries(*, x11: bool = False) -> None:
    """Name the missing libraries, with the line that installs them."""
    needed = {**_ALWAYS, **(_FOR_X11 if x11 else {})} if sys.platform == "linux" else {}
    if missing := {name: packages for name, packages in needed.items() if not _loads(name)}:
        debian, fedora = (" ".join(dict.fromkeys(names)) for names in zip(*missing.values(), strict=True))
        raise InputError(
            f"Qt needs system libraries that are missing: {', '.join(missing)}.\n"
            f"  Debian or Ubuntu: sudo apt-get install {debian}\n"
            f"  Fedora:           sudo dnf install {fedora}"
        )


def require_desktop() -> None:
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    x11 = sys.platform == "linux" and platform.startswith("xcb")
    require_libraries(x11=x11)
    if x11 and not os.environ.get("DISPLAY"):
        raise InputError("There is no display to open the window on. `regviz fit` and `regviz render` need none.")


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True

# The PyInstaller build. `python3 packaging/launch.py build` runs it.
# ruff: noqa: F821
import sys
from pathlib import Path

sys.path.insert(0, SPECPATH)

import icons
from environment import ROOT
from notices import notices
from packaging.version import Version
from pruning import UNUSED_MODULES, pruned
from PyInstaller.utils.hooks import collect_data_files

from regviz.version import __version__

work = Path(workpath)


def written(name, contents):
    (work / name).write_bytes(contents)
    return str(work / name)


def windows_version():
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*Version(__version__).release, 0)
    words = {"ProductName": "regviz", "FileDescription": "regviz"}
    words |= {"ProductVersion": __version__, "FileVersion": __version__}
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in words.items()])
    language = info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])
    return info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), language])


def macos_properties():
    own = {"org.regviz.scene": ("regviz scene", "regviz"), "org.regviz.lesson": ("regviz lesson", "regviz-lesson")}
    own["org.regviz.assignment"] = ("regviz assignment", "regviz-assignment")
    own["org.regviz.handin"] = ("regviz hand-in", "regviz-handin")
    tables = ["public.comma-separated-values-text", "org.openxmlformats.spreadsheetml.sheet"]
    return {
        "CFBundleVersion": __version__,
        "LSMinimumSystemVersion": "14.0",
        "LSApplicationCategoryType": "public.app-category.education",
        "NSPrincipalClass": "NSApplication",
        "UTExportedTypeDeclarations": [
            {
                "UTTypeIdentifier": identifier,
                "UTTypeDescription": title,
                "UTTypeConformsTo": ["public.data", "public.content"],
                "UTTypeTagSpecification": {"public.filename-extension": [suffix]},
            }
            for identifier, (title, suffix) in own.items()
        ],
        "CFBundleDocumentTypes": [
            {"CFBundleTypeName": name, "LSItemContentTypes": types, "CFBundleTypeRole": role, "LSHandlerRank": rank}
            for name, types, role, rank in (
                ("regviz file", list(own), "Editor", "Owner"),
                ("Table", tables, "Viewer", "Alternate"),
            )
        ],
    }


# Panels, labs and lesson widgets are imported by name, where PyInstaller cannot see it.
modules = [".".join(path.relative_to(ROOT).with_suffix("").parts) for path in (ROOT / "regviz").rglob("[!_]*.py")]
analysis = Analysis(
    [str(ROOT / "packaging" / "entry.py")],
    pathex=[SPECPATH],
    hiddenimports=[name for name in modules if name not in UNUSED_MODULES],
    datas=[
        *((str(ROOT / folder), f"regviz/{folder}") for folder in ("resources", "docs")),
        *(file for package in ("regviz", "ziamath", "ziafont", "latex2mathml") for file in collect_data_files(package)),
    ],
    excludes=UNUSED_MODULES,
)
binaries, datas = pruned(analysis.binaries, analysis.datas)
text = notices(source for _, source, kind in (*analysis.pure, *binaries, *datas) if source and kind != "SYMLINK")
datas.append(("THIRD-PARTY-NOTICES.txt", written("THIRD-PARTY-NOTICES.txt", text.encode()), "DATA"))
archive = PYZ(analysis.pure)


def program(name, **options):
    return EXE(archive, analysis.scripts, exclude_binaries=True, name=name, upx=False, **options)


if sys.platform == "win32":
    # As with python.exe and pythonw.exe: one for the command line, and one that opens no console.
    details = {"icon": written("regviz.ico", icons.ico()), "version": windows_version()}
    programs = [program("regviz", console=True, **details), program("regvizw", console=False, **details)]
else:
    programs = [program("regviz", console=sys.platform != "darwin")]
folder = COLLECT(*programs, binaries, datas, name="regviz", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="regviz.app",
        icon=written("regviz.icns", icons.icns()),
        bundle_identifier="org.regviz.regviz",
        version=__version__,
        info_plist=macos_properties(),
    )

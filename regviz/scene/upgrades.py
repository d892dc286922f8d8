"""A scene of any released version is checked against that version's schema, then upgraded step by step."""

from collections.abc import Callable
from typing import Any

import msgspec

from regviz.errors import InputError
from regviz.scene import version_1
from regviz.scene.schema import VERSION, SceneRecord

# Each version's schema, and the step from it to the next version's JSON.
_PAST: dict[int, tuple[type, Callable[[Any], dict[str, Any]]]] = {1: (version_1.SceneRecord1, version_1.upgraded)}


def current_record(scene: msgspec.Raw | dict[str, Any], version: int) -> SceneRecord:
    for kind, upgraded in (_PAST[past] for past in range(version, VERSION)):
        scene = upgraded(_checked(scene, kind))
    record: SceneRecord = _checked(scene, SceneRecord)
    return record


def _checked(scene: msgspec.Raw | dict[str, Any], kind: type) -> Any:
    try:
        return msgspec.convert(scene, kind) if isinstance(scene, dict) else msgspec.json.decode(scene, type=kind)
    except (msgspec.MsgspecError, UnicodeDecodeError) as error:
        raise InputError(f"{error}.") from None

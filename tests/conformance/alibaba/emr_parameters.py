"""Prints every parameter that Alibaba's EMR SDK can send, one on a line, as Action.Member.Member."""

import inspect
import re
import typing
from collections.abc import Iterator

from alibabacloud_emr20210320 import models  # type: ignore[import-untyped]

WIRE_NAME = re.compile(r"if self\.(\w+) is not None:.*?result\['(\w+)'\]", re.DOTALL)


def members(model: typing.Any, prefix: str) -> Iterator[str]:
    hints = typing.get_type_hints(model.__init__)
    for attribute, name in WIRE_NAME.findall(inspect.getsource(model.to_map)):
        yield f"{prefix}.{name}"
        kind = hints[attribute]
        while typing.get_args(kind):
            kind = typing.get_args(kind)[0]
        if hasattr(kind, "to_map"):
            yield from members(kind, f"{prefix}.{name}")


for class_name in dir(models):
    if class_name.endswith("Request") and not class_name.endswith("ShrinkRequest"):
        print("\n".join(members(getattr(models, class_name), class_name.removesuffix("Request"))))

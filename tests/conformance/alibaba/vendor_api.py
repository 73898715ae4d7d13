"""What the checks of all products share.

Requests are built from the SDKs' models and replies are read through them, so a
name or a shape that the simulator has wrong shows up as a refusal or a missing value.
"""

import importlib
import re
import time
from collections.abc import Callable
from typing import Any

REGION = "cn-hangzhou"
AWKWARD_TEXT = 'a "quoted" 集群 & a*b~c+d=e'

Fields = dict[str, Any]


class Api:
    """Calls one product's SDK, with parameters and replies under their wire names."""

    def __init__(self, package: str, endpoint: str, secret: str = "test") -> None:
        self.models = importlib.import_module(f"{package}.models")
        openapi = importlib.import_module("alibabacloud_tea_openapi.models")
        self.client = importlib.import_module(f"{package}.client").Client(
            openapi.Config(
                access_key_id="test",
                access_key_secret=secret,
                region_id=REGION,
                endpoint=endpoint,
                protocol="http",
                signature_algorithm="v2",
            )
        )

    def __call__(self, action: str, **params: Any) -> Fields:
        request = getattr(self.models, f"{action}Request")()
        request.from_map({"RegionId": REGION, **params})
        # A model silently drops the names that it does not know.
        expect(request.to_map(), params, f"{action} request")
        method = re.sub(r"(?<!^)(?=[A-Z])", "_", action.replace("VServer", "Vserver")).lower()
        reply: Fields = getattr(self.client, method)(request).body.to_map()
        return reply

    def refuses(self, code: str, action: str, **params: Any) -> None:
        try:
            self(action, **params)
        except Exception as error:  # Each generation of SDK has its own error type.
            if getattr(error, "code", None) != code:
                raise
        else:
            raise AssertionError(f"{action} succeeded instead of failing with {code}")


def expect(actual: Any, wanted: Any, path: str = "reply") -> None:
    """Fails unless actual holds all of wanted. Objects may have further keys."""
    if isinstance(wanted, dict) and isinstance(actual, dict):
        for key, value in wanted.items():
            expect(actual.get(key), value, f"{path}.{key}")
    elif isinstance(wanted, list) and isinstance(actual, list):
        expect(len(actual), len(wanted), f"length of {path}")
        for i, value in enumerate(wanted):
            expect(actual[i], value, f"{path}[{i}]")
    elif actual != wanted:
        raise AssertionError(f"{path} is {actual!r}, not {wanted!r}")


def eventually(read: Callable[[], Any], wanted: Any) -> None:
    deadline = time.monotonic() + 30
    while True:
        try:
            return expect(read(), wanted)
        except AssertionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.05)

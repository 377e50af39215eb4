"""The entry point by which vLLM finds the stand-in device."""


def register() -> str:
    return "standin_platform.StandInPlatform"

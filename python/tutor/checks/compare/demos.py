"""Find the logs of the two demos in one folder. They are meant to be identical."""

from dataclasses import replace

from tutor.logs import Log


def two_demos(log: Log) -> list[Log]:
    """Python's and R's, if the manifests show one of each and no other. Otherwise none."""
    folders = {str(manifest.get("language")): name for name, manifest in log.manifests.items()}
    if len(log.manifests) != 2 or set(folders) != {"python", "r"} or "." in log.manifests:
        return []
    return [_inside(log, folders["python"]), _inside(log, folders["r"])]


def _inside(log: Log, folder: str) -> Log:
    part = Log(folder, manifests={".": log.manifests[folder]})
    for name, run in log.runs.items():
        if f"{name}/".startswith(f"{folder}/"):
            own = name.removeprefix(folder).lstrip("/") or "."
            part.runs[own] = replace(run, name=own)
    return part

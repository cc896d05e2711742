"""The faults, and what a run that meets one may do."""

import itertools
import re
import signal
import zlib
from dataclasses import dataclass
from xml.etree import ElementTree

from .rig import Outcome, Rig

NO_MEMORY = "out of memory|Cannot allocate memory"
NO_DISK = "Input/output error"
CHANGED = r"in/\S+.* changed"
ON_FILES = "read,write,print,file,map"


@dataclass
class Fault:
    effect: str
    kinds: str
    cause: str | None = None  # what an error must say; None if there may be none
    step: int = 0  # 1 if the fault lasts, 2 if it comes at every other call
    sample: int | None = None  # the calls to strike, where all would add little but time
    signal: int = 0


FAULTS = {
    "arena": Fault("fail", "arena", NO_MEMORY, sample=40),
    "allocation": Fault("fail", "memory,map", NO_MEMORY),
    "no memory": Fault("fail", "memory,map", NO_MEMORY, step=1, sample=10),
    "thread": Fault("fail", "spawn"),
    "no threads": Fault("fail", "spawn", step=1),
    "call": Fault("fail", "read,write,print,file", NO_DISK),
    "dead disk": Fault("fail", "read,write,print", NO_DISK, step=1, sample=4),
    "EINTR": Fault("eintr", "read,write", step=2, sample=2),
    "short": Fault("short", "read,write", step=1, sample=2),
    "SIGINT": Fault("sigint", ON_FILES, signal=signal.SIGINT),
    "SIGTERM": Fault("sigterm", "write", signal=signal.SIGTERM),
    "truncated": Fault("truncate", "read,map", CHANGED),
    "overwritten": Fault("scribble", "read,map", CHANGED),
}


def names_cause(fault: Fault, outcome: Outcome) -> bool:
    """A path whose status cannot be had is opened as a file, and what that finds may be told."""
    message = outcome.stderr.partition("tensq: error: ")[2].partition("\n")[0]
    asks_status = outcome.struck in (["stat64"], ["lstat64"], ["access"])
    found = "|is a folder|No such file|the whole golden" if asks_status else ""
    return re.search(fault.cause + found, message) is not None


def reports_an_error(junit: bytes) -> bool:
    try:
        return ElementTree.fromstring(junit).find(".//error") is not None
    except ElementTree.ParseError:
        return False


def lacks_its_report(rig: Rig, outcome: Outcome) -> bool:
    return "--junit" in rig.run.arguments and not reports_an_error(outcome.files["out.xml"][1])


def judge_files(rig: Rig, outcome: Outcome, sound: Outcome) -> str | None:
    """Of a run that did not end well."""
    if outcome.files == rig.old or (outcome.status < 0 and outcome.files == sound.files):
        return None
    for name in outcome.files.keys() | rig.old.keys():
        found = outcome.files.get(name)
        if name not in sound.files:
            return "a temporary is left"
        if found == rig.old.get(name):
            continue
        is_report = name.endswith(".xml") and found and reports_an_error(found[1])
        if not (is_report or (rig.run.in_steps and found == sound.files[name])):
            return "an old output is not intact"
    return None


def judge_stdout(rig: Rig, fault: Fault, outcome: Outcome, sound: Outcome) -> str | None:
    """It may hold the start of the result, or a report, but never that all is well."""
    if rig.run.reports:
        if outcome.stdout.startswith(b'{"equal":true') and outcome.stdout.endswith(b"}\n"):
            return None if fault.signal else "success is reported"
    elif fault.cause != CHANGED and not sound.stdout.startswith(outcome.stdout):
        return "wrong bytes are printed"
    return None


def judge(rig: Rig, fault: Fault, outcome: Outcome, sound: Outcome) -> str | None:
    """What is wrong with an outcome, if anything. `sound` is that of a run without the fault."""
    if "Sanitizer" in outcome.stderr or "runtime error" in outcome.stderr:
        return "a sanitizer objects"
    if fault.signal and outcome.struck:
        if outcome.status != -fault.signal:
            return "the signal does not end the run"
    elif outcome.status == sound.status:
        return None if outcome.results() == sound.results() else "the result is silently wrong"
    elif outcome.status != 2 or not fault.cause or not outcome.struck:
        return "the status is wrong"
    elif not names_cause(fault, outcome):
        return "the cause is not named"
    elif fault.cause == CHANGED and lacks_its_report(rig, outcome):
        return "the report does not tell"
    return judge_files(rig, outcome, sound) or judge_stdout(rig, fault, outcome, sound)


def sweep(rig: Rig, fault: Fault, sound: Outcome, most: int | None = None):
    """Strikes each call in turn, or `most` that are evenly spread, and yields what is wrong."""
    firsts = itertools.count()
    if most:
        count = len(rig.calls(fault.kinds))
        stride = count // most + 1
        start = 0 if fault.step else zlib.crc32(rig.run.arguments.encode()) % stride
        firsts = range(start, count, stride)
    for first in firsts:
        outcome = rig.strike(fault.effect, fault.kinds, first, fault.step)
        if wrong := judge(rig, fault, outcome, sound):
            yield f"{wrong}: call {first}, {outcome.struck[:1]}: {outcome.status}, {outcome.stderr}"
        if not outcome.struck:
            return

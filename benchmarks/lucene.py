"""Compiles and runs Lucene.java. Needs a JDK 17 and Lucene 8 (Debian: default-jdk, liblucene8-java)."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.workspace import Workspace

JARS = Path(os.environ.get("LUCENE_JARS", "/usr/share/java"))
MODULES = ("core", "analyzers-common", "analyzers-nori")


def command(workspace: Workspace) -> list[str | Path]:
    """What starts the program; its own arguments go after this."""
    jars = [max(JARS.glob(f"lucene-{module}-8.*.jar"), default=None) for module in MODULES]
    if not all(jars) or not shutil.which("javac"):
        sys.exit(f"Lucene needs a JDK, and its jars in {JARS} or $LUCENE_JARS (Debian: liblucene8-java)")
    classes = workspace.folder / "classes"
    classpath = os.pathsep.join(map(str, [*jars, classes]))
    source = Path(__file__).with_name("Lucene.java")
    subprocess.run(["javac", "-encoding", "UTF-8", "-cp", classpath, "-d", classes, source], check=True)
    return ["java", "-cp", classpath, "Lucene"]

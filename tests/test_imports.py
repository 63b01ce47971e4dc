"""What geotk's source may import and read."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

from commands import ROOT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

SOURCES = {
    path.relative_to(ROOT / "geotk"): list(ast.walk(ast.parse(path.read_bytes())))
    for path in (ROOT / "geotk").rglob("*.py")
}


def imported_packages():
    for nodes in SOURCES.values():
        for node in nodes:
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_every_imported_package_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = set()
    for group in (project["dependencies"], *project["optional-dependencies"].values()):
        for requirement in map(Requirement, group):  # dask[distributed] declares both.
            declared |= {canonicalize_name(n) for n in (requirement.name, *requirement.extras)}
    providers = packages_distributions()
    outside = set(imported_packages()) - sys.stdlib_module_names - {"geotk"}
    undeclared = [
        name
        for name in sorted(outside)
        if declared.isdisjoint(map(canonicalize_name, providers.get(name, [name])))
    ]
    assert "orjson" in outside and undeclared == []


def test_only_the_command_and_the_library_read_the_environment():
    readers = {
        path
        for path, nodes in SOURCES.items()
        for node in nodes
        if {getattr(node, "attr", None), getattr(node, "id", None)}
        & {"environ", "environb", "getenv"}
    }
    assert {path.parts[0] for path in readers} == {"cli", "library"}, readers

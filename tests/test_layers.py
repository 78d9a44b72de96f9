"""The layout that docs/architecture.md describes."""

import ast
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

import nearmean

ENGINE = [
    f"engine.{part}"
    for part in ("gpu", "sizes", "search", "seeding", "lloyd", "sources", "assign", "kernels", "jit")
]
LAYERS = ["cli", "app", "api", "report", "analysis", "table", "estimators", "fit", *ENGINE]
LAYERS += ["declaring", "wording", "loading", "version"]
MOST_FILES_IN_A_FOLDER = 15
ROOT = Path(nearmean.__file__).parent


def import_graph(root):
    """For each module, what it imports anywhere: inside functions and for types too."""
    files = {
        ".".join(path.relative_to(root.parent).with_suffix("").parts).removesuffix(".__init__"): path
        for path in root.rglob("*.py")
    }

    def imported(path):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                members = (f"{node.module}.{alias.name}" for alias in node.names)
                yield from (member if member in files else node.module for member in members)

    return {module: set(imported(path)) for module, path in files.items()}


def circle(graph):
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1]
    return None


def layer_of(module):
    return next((layer for layer in LAYERS if f"{module}.".startswith(f"nearmean.{layer}.")), None)


GRAPH = import_graph(ROOT)


def test_every_module_has_a_layer():
    outside = {module for module in GRAPH if not layer_of(module)}
    assert outside == {"nearmean", "nearmean.__main__", "nearmean.engine"}


@pytest.mark.parametrize("layer", LAYERS)
def test_a_package_imports_only_those_below_it(layer):
    found = set().union(*(names for module, names in GRAPH.items() if layer_of(module) == layer))
    ours = {layer_of(name) for name in found if name.startswith("nearmean")}
    assert ours <= set(LAYERS[LAYERS.index(layer) :])
    assert any(name.startswith("sklearn") for name in found) == (layer == "estimators")
    assert any(name.startswith(("numba", "llvmlite")) for name in found) == (layer == "engine.jit")


def test_a_circle_is_found_even_if_it_is_for_types(tmp_path):
    (package := tmp_path / "package").mkdir()
    (package / "a.py").write_text("from package import b")
    (package / "b.py").write_text("if TYPE_CHECKING:\n    from package.a import A")
    assert set(circle(import_graph(package))) == {"package.a", "package.b"}


def test_a_folder_can_be_read_at_a_glance():
    folders = {path.parent for path in ROOT.rglob("*.py")}
    counts = {folder: len(list(folder.glob("[!_]*.py"))) for folder in folders}
    assert {folder: count for folder, count in counts.items() if count > MOST_FILES_IN_A_FOLDER} == {}


def test_no_modules_import_each_other_in_a_circle():
    assert circle(GRAPH) is None

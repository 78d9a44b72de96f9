import ast
from pathlib import Path

import pytest

import nearmean

LAYERS = ["cli", "api", "report", "analysis", "table", "estimators", "fit", "search", "seeding", "lloyd"]
LAYERS += ["sources", "assign", "kernels", "wording", "version"]
ROOT = Path(nearmean.__file__).parent


def imports(layer):
    for path in [*ROOT.glob(f"{layer}/**/*.py"), *ROOT.glob(f"{layer}.py")]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_every_package_has_a_layer():
    assert {path.stem for path in ROOT.glob("[a-z]*") if path.name != "py.typed"} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_package_imports_only_those_below_it(layer):
    found = list(imports(layer))
    assert {name[1] for name in found if name[0] == "nearmean"} <= set(LAYERS[LAYERS.index(layer) :])
    assert any(name[0] == "sklearn" for name in found) == (layer == "estimators")

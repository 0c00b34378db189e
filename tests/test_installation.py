import re
import tomllib

from tests.helpers import PROCEDURES, ROOT, run_script

HEAVY = "{'torch', 'allennlp', 'transformers'}"


def python(code, **options):
    return run_script("python", "-c", code, **options)


def test_the_environment_is_consistent():
    result = run_script("python", "-m", "pip", "check")
    assert result.status == 0, result.out


def test_every_lower_bound_is_the_version_that_is_tested():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    bounds = {
        re.sub(r"(\[.*\])?>=", "==", line) for line in project["dependencies"] + project["optional-dependencies"]["ray"]
    }
    assert bounds <= set((ROOT / "constraints.txt").read_text().splitlines())


def test_allennlp_is_the_real_one_and_imports_without_our_package_being_named(tmp_path):
    result = python("import allennlp.training; print(allennlp.__version__)", cwd=tmp_path)
    assert result.out == "2.10.1\n", result.err


def test_the_hook_loads_nothing_else_at_start():
    result = python("import sys; print(*sorted(m for m in sys.modules if 'allennlp' in m or m == 'overrides'))")
    assert result.out.split() == [f"dynapro_allennlp{name}" for name in ("", ".framework", ".framework.import_hook")]


def test_another_allennlp_is_reported(tmp_path):
    (tmp_path / "allennlp").mkdir()
    (tmp_path / "allennlp" / "__init__.py").touch()
    assert "pip uninstall allennlp" in python("import allennlp", PYTHONPATH=str(tmp_path)).err


def test_the_core_and_scoring_import_no_torch():
    code = f"""
import importlib, pkgutil, sys
from dynapro_allennlp.cli import main
for name in "procedure", "formats", "scoring", "views":
    package = importlib.import_module("dynapro_allennlp." + name)
    for module in pkgutil.iter_modules(package.__path__, package.__name__ + "."):
        importlib.import_module(module.name)
main(["score", {str(PROCEDURES)!r}, {str(PROCEDURES)!r}])
sys.exit(", ".join({HEAVY} & set(sys.modules)) or 0)
"""
    result = python(code)
    assert (result.status, result.err) == (0, "")

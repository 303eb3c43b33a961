"""Runs Python claim files, and finds the claims that they define."""

import ast
import sys
import traceback
from collections.abc import Iterator
from contextlib import redirect_stdout
from importlib import import_module, invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from symgeo.claims.document import Item
from symgeo.errors import InputError

_MAKERS = {
    "Claim",
    "derive",
    "derive_closed_form",
    "Hypotheses",
    "Section",
    "Remark",
    "Erratum",
    "Figure",
    "ThresholdTable",
}


def _items_in(values: Any, depth: int = 3) -> Iterator[Item]:
    for value in values:
        # By its type, since `isinstance` would wake another library's lazy objects.
        if issubclass(type(value), Item):
            yield value
        elif depth and type(value) in (list, tuple, dict):
            yield from _items_in(value.values() if type(value) is dict else value, depth - 1)


def items_of(module: ModuleType) -> list[Item]:
    """The items that have a name in the module, or lie in its lists, tuples and dictionaries, in order."""
    return list(dict.fromkeys(_items_in(value for name, value in vars(module).items() if name[:2] != "__")))


def imported_by(module: ModuleType) -> set[Item]:
    """The items that existed before this module. A module enters the end of `sys.modules` as its import finishes."""
    earlier: set[Item] = set()
    for other in list(sys.modules.values()):
        if other is module:
            break
        names = vars(other) if type(other) is ModuleType else {}
        if names.get("__name__") != "__main__" and any(name in names for name in ("symgeo", *_MAKERS)):
            earlier.update(items_of(other))
    return earlier


def chapters(folder: Path) -> list[str]:
    """The reading order that a package gives as `CHAPTERS`, a tuple of module names in its `__init__.py`."""
    path = folder / "__init__.py"
    try:
        for node in ast.parse(path.read_bytes()).body if path.is_file() else []:
            match node:
                case ast.Assign([ast.Name("CHAPTERS")], names) | ast.AnnAssign(ast.Name("CHAPTERS"), _, names) if names:
                    return [str(name) for name in ast.literal_eval(names)]
    except (OSError, SyntaxError, ValueError, TypeError) as error:
        raise InputError(f"{path}: cannot read CHAPTERS, a tuple of module names: {error}") from None
    return []


class PythonFiles:
    """Runs files so that they can import their neighbours, and forgets them on exit, so that edits are seen."""

    def __enter__(self) -> Self:
        self._before = set(sys.modules)
        self._folder: Path | None = None
        return self

    def __exit__(self, *exception: object) -> None:
        self._forget()

    def _forget(self) -> None:
        """Free the names of the last folder's files, which another folder may use too."""
        for name in set(sys.modules) - self._before if self._folder else ():
            file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
            if file and self._folder in (Path(file).parent, *_packages_of(Path(file))):
                del sys.modules[name]

    def run(self, path: Path, text: str) -> ModuleType:
        path = path.resolve()
        packages = _packages_of(path)
        folder = packages[0] if packages else path.parent
        if folder != self._folder:
            self._forget()
            self._folder = folder
        root = str(folder.parent if packages else folder)
        sys.path.insert(0, root)
        invalidate_caches()
        try:
            tree = ast.parse(text, path)
            _refuse_lost_items(tree)
            # What a claim file prints must not end up among the results.
            with redirect_stdout(sys.stderr):
                return _module(path, tree, ".".join(package.name for package in packages))
        except (Exception, SystemExit) as error:
            raise InputError(_described(error, path)) from error
        finally:
            sys.path.remove(root)


def _packages_of(path: Path) -> list[Path]:
    """The packages that hold the file, outermost first."""
    is_package = path.parent.name.isidentifier() and (path.parent / "__init__.py").is_file()
    return [*_packages_of(path.parent), path.parent] if is_package else []


def _module(path: Path, tree: ast.Module, package: str) -> ModuleType:
    if package:
        import_module(package)
    name = f"{package}.{path.stem}" if package else path.stem
    if name in sys.modules and getattr(sys.modules[name], "__file__", None) == str(path):
        return sys.modules[name]
    while name in sys.modules or name in sys.stdlib_module_names:
        name += "_"
    module = sys.modules[name] = ModuleType(name)
    module.__file__, module.__package__ = str(path), package
    exec(compile(tree, path, "exec", dont_inherit=True), vars(module))
    sys.modules[name] = sys.modules.pop(name)
    return module


def _refuse_lost_items(tree: ast.Module) -> None:
    """A claim that keeps no name would never be checked, and its file would pass."""
    unread: dict[str, int] = {}
    for statement in tree.body:
        for node in ast.walk(statement):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                unread.pop(node.id, None)
        match statement:
            case ast.Expr(ast.Call(ast.Name(maker) | ast.Attribute(_, maker))) if maker in _MAKERS:
                raise InputError(f"line {statement.lineno}: assign this {maker}(...) to a name, or put it in a list")
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name(maker) | ast.Attribute(_, maker))) if maker in _MAKERS:
                if name in unread:
                    raise InputError(f"line {statement.lineno}: {name!r} already names the item of line {unread[name]}")
                unread[name] = statement.lineno


def _described(error: BaseException, path: Path) -> str:
    if isinstance(error, SyntaxError) and error.filename == str(path):
        return f"line {error.lineno}, column {error.offset}: {error.msg}"
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == str(path)]
    cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return f"line {lines[-1]}: {cause}" if lines else cause

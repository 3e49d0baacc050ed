"""Runs a script, module or text with its calls timed. The command tau_python starts it:

    python tau_python.py script|module|code NAME [ARGUMENT...]
"""
import builtins
import ctypes
import functools
import os
import runpy
import sys
import threading
import types
from importlib.machinery import BuiltinImporter, SourceFileLoader, SourcelessFileLoader
from typing import Any, Callable, Optional, Union

if sys.implementation.name != "cpython" or sys.version_info < (3, 9):
    sys.exit("tau_python: the interpreter must be CPython 3.9 or later")

OWN_FOLDER = os.path.dirname(os.path.realpath(__file__))
# Up to Python 3.13, the interpreter gives __main__ an empty dictionary of this name.
PRESET = {name: value for name, value in globals().items() if name == "__annotations__"}
# The interpreter goes on to use this module after another has taken its name.
OWN_MODULE = sys.modules["__main__"]


def timer_name(function: Union[types.CodeType, types.BuiltinFunctionType]) -> bytes:
    if isinstance(function, types.CodeType):
        name = getattr(function, "co_qualname", function.co_name)
        name += f" [{{{function.co_filename}}} {{{function.co_firstlineno},0}}]"
    elif function.__module__ in (None, "builtins"):
        name = function.__qualname__
    else:
        name = f"{function.__module__}.{function.__qualname__}"
    return name.encode(errors="backslashreplace")


def load_hook() -> ctypes.PyDLL:
    hook = ctypes.PyDLL(os.path.join(OWN_FOLDER, "libTAU-python.so"))
    hook.profiler_python_prepare(
        ctypes.py_object(timer_name), ctypes.c_size_t(object.__basicsize__)
    )
    start = hook.profiler_python_start
    threading.setprofile(lambda frame, event, argument: start())
    return hook


def set_first_path(folder: str, always: bool = False) -> None:
    """Puts the folder in place of ours, as the interpreter would have."""
    if sys.path and os.path.realpath(sys.path[0]) == OWN_FOLDER:
        sys.path[0] = folder
    elif always:
        sys.path.insert(0, folder)


def renew_main() -> dict[str, Any]:
    """The program's __main__ stays to the end, for its threads and exit handlers."""
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(module).update(PRESET, __builtins__=builtins, __loader__=BuiltinImporter)
    return vars(module)


def as_main(name: str, sets_argv: bool) -> Callable[[], object]:
    """This is the function that the interpreter calls for -m, a folder or an archive."""
    return functools.partial(getattr(runpy, "_run_module_as_main"), name, sets_argv)


def is_importable(path: str) -> bool:
    for make_finder in sys.path_hooks:
        try:
            make_finder(path)
            return True
        except ImportError:
            continue
    return False


def load_script(names: dict[str, Any]) -> Callable[[], object]:
    path = os.getcwd() if sys.argv[0] == "." else os.path.join(os.getcwd(), sys.argv[0])
    if is_importable(path):
        set_first_path(path, always=True)
        return as_main("__main__", False)
    set_first_path(os.path.dirname(os.path.realpath(path)))
    with open(path, "rb") as file:
        content = file.read()
    is_compiled = path.endswith(".pyc")
    loader = (SourcelessFileLoader if is_compiled else SourceFileLoader)("__main__", path)
    names.update(__file__=path, __cached__=None, __loader__=loader)
    code = loader.get_code("__main__") if is_compiled else None
    return types.FunctionType(code or compile(content, path, "exec", dont_inherit=True), names)


def load_module(names: dict[str, Any]) -> Callable[[], object]:
    set_first_path(os.getcwd())
    name, sys.argv[0] = sys.argv[0], "-m"
    return as_main(name, True)


def load_code(names: dict[str, Any]) -> Callable[[], object]:
    set_first_path("")
    text, sys.argv[0] = sys.argv[0], "-c"
    return types.FunctionType(compile(text, "<string>", "exec", dont_inherit=True), names)


def hide_own_frames() -> None:
    """The interpreter is about to report an exception, and must not show this file."""
    programs_hook = sys.excepthook

    def report(
        kind: type[BaseException], error: BaseException, trace: Optional[types.TracebackType]
    ) -> None:
        while trace and trace.tb_frame.f_globals is globals():
            trace = trace.tb_next
        sys.excepthook = programs_hook
        programs_hook(kind, error.with_traceback(trace), trace)
        # The interpreter would kill itself with the signal, before the profile is written.
        if issubclass(kind, KeyboardInterrupt):
            sys.exit(130)

    sys.excepthook = report


def main() -> None:
    load = {"script": load_script, "module": load_module, "code": load_code}[sys.argv[1]]
    del sys.argv[:2]
    hook = load_hook()
    stop = hook.profiler_python_stop
    try:
        program = load(renew_main())
        hook.profiler_python_start()
        try:
            program()
        finally:
            stop()
    except BaseException as error:
        if not isinstance(error, SystemExit):
            hide_own_frames()
        raise


main()

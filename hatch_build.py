"""Compiles a wheel's hot modules. An editable install, or one without a C compiler, has their source alone.

It also packs the schemas, which an editable install finds in the checkout.
"""

import contextlib
import os
import shutil
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from mypyc.build import mypycify
from setuptools import Distribution, Extension
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, PlatformError

# Other packages stay untyped here, so that the same C comes out whatever is installed. `make lint` checks the types.
_MYPY_FLAGS = ("--config-file=", "--no-site-packages", "--ignore-missing-imports", "--follow-imports=silent")
_DIRECT_CALLS = ("-fno-semantic-interposition", "-fno-plt")
_LENIENT = "-Wno-error"  # Another compiler's warning about generated code is no reason to run interpreted.
_JOBS = min(os.cpu_count() or 1, 8)  # A container sees all of its host's cores, and may not have the memory for them.


class MypycHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._work = tempfile.TemporaryDirectory()
        if version == "editable":
            return
        build_data["force_include"][str(Path(self.root, "schemas"))] = "grantline/schemas"
        source = Path(self.root, "worker")
        try:
            built = _compile(source, self._modules(source), Path(self._work.name))
        except (CCompilerError, PlatformError) as error:
            self.app.display_warning(f"Grantline will run interpreted, and slower, because compiling failed: {error}")
            return
        build_data["force_include"][str(built / "grantline")] = "grantline"
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._work.cleanup()

    def _modules(self, source: Path) -> list[str]:
        found = {path for pattern in self.config["modules"] for path in (source / "grantline").glob(pattern)}
        return sorted(
            str(path.relative_to(source)) for path in found if not any(map(path.match, self.config["interpreted"]))
        )


class _BuildInParallel(build_ext):
    """Compiles the files of one extension side by side. setuptools does so only with whole extensions."""

    def build_extension(self, ext: Extension) -> None:
        def compiled(source: Any) -> list[str]:
            objects: list[str] = self.compiler.compile(
                [source], self.build_temp, include_dirs=ext.include_dirs, extra_postargs=ext.extra_compile_args
            )
            return objects

        with ThreadPoolExecutor(_JOBS) as threads:
            ext.extra_objects = [each for objects in threads.map(compiled, ext.sources) for each in objects]
        ext.sources = []
        super().build_extension(ext)


def _compile(source: Path, modules: list[str], work: Path) -> Path:
    """Returns a folder that holds the compiled modules, laid out as their source is."""
    compiler = (os.environ.get("CC") or sysconfig.get_config_var("CC") or "").split()
    if compiler and not shutil.which(compiler[0]):  # known at once, where writing the C would take a minute
        raise PlatformError(f"there is no C compiler {compiler[0]!r}")
    shutil.copytree(source / "grantline", work / "grantline")
    with contextlib.chdir(work):
        level = os.environ.get("MYPYC_OPT_LEVEL", "2")
        extensions = mypycify(
            [*_MYPY_FLAGS, *modules], opt_level=level, debug_level="0", group_name="grantline.core", multi_file=True
        )
        for extension in extensions:
            extension.extra_compile_args = [*extension.extra_compile_args, *_DIRECT_CALLS, _LENIENT]
            extension.include_dirs.append("build/grantline")  # where mypyc puts the headers of a group in a package
        options = {"build_ext": {"build_lib": "built", "parallel": _JOBS}}
        commands = {"build_ext": _BuildInParallel}
        Distribution({"ext_modules": extensions, "cmdclass": commands, "options": options}).run_command("build_ext")
    return work / "built"

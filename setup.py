"""Compiles the checker's busiest modules with mypyc. All else about the package is in pyproject.toml.

The same source runs uncompiled in an editable install, with QUUS_COMPILE=0, and where mypyc or the C compiler fails.
"""

import os
import shutil
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

LIBRARY = "quus.compiled"


def translated(folder):
    """The extensions, with their C files written into a folder."""
    from mypyc.build import mypycify

    # mypyc names a module after its folders, so it needs a real quus/ folder.
    source = folder / "quus"
    shutil.rmtree(source, ignore_errors=True)
    for package in ("grammar", "verifier"):
        shutil.copytree(package, source / package, ignore=shutil.ignore_patterns("__pycache__"))
    (source / "__init__.py").touch()
    modules = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["tool"]["quus"]["compiled"]
    paths = [source / package / f"{name}.py" for package, names in modules.items() for name in names]
    options = ["--config-file=", "--no-site-packages", "--ignore-missing-imports", "--follow-imports=silent"]
    library, *shims = mypycify(
        [*options, f"--cache-dir={os.devnull}", *map(str, paths)],
        opt_level="2",
        debug_level="0",
        multi_file=True,
        target_dir=str(folder / "c"),
        group_name=LIBRARY,
    )
    library.include_dirs.append(str(folder / "c" / "quus"))
    return [library, *shims]


class BuildOnAllCores(build_ext):
    def build_extensions(self):
        if self.compiler.compiler_type == "unix":
            # Calls within the library, and into Python, then need no lookup.
            self.extensions[0].extra_compile_args += ["-fvisibility=hidden", "-fno-plt"]
        compile_files = self.compiler.compile

        def compile_each(sources, **options):
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                return list(chain.from_iterable(pool.map(lambda each: compile_files([each], **options), sources)))

        self.compiler.compile = compile_each
        super().build_extensions()


class CompileIfPossible(build_ext):
    def run(self):
        self.extensions = []
        if self.editable_mode:
            return
        self.remove_extensions()
        try:
            self.distribution.ext_modules = translated(Path(self.build_temp))
            build = BuildOnAllCores(self.distribution)
            build.ensure_finalized()
            build.run()
        except (Exception, SystemExit) as error:  # noqa: BLE001 - mypyc may exit, or raise anything.
            self.warn(f"quus will run uncompiled: {error}")
            self.remove_extensions()

    def remove_extensions(self):
        """Those of an earlier or a failed build would be imported in place of the source."""
        for path in Path(self.build_lib).rglob(self.get_ext_filename("*")):
            path.unlink()


if os.environ.get("QUUS_COMPILE") == "0" or sys.implementation.name != "cpython":
    setup()
else:
    # The placeholder makes setuptools run the command, and tag the wheel for this platform.
    setup(cmdclass={"build_ext": CompileIfPossible}, ext_modules=[Extension(LIBRARY, [])])

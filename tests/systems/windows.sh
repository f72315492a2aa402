#!/usr/bin/env bash
# Cross-compiles a Windows wheel, installs it in a Windows Python under Wine, and runs pytest there.
# Usage, in the checkout's root: windows.sh PYTHON [PYTEST'S ARGUMENTS]
set -euo pipefail
python=$1 work=$PWD/build/windows compiler=x86_64-w64-mingw32-gcc
source tests/systems/cross.sh
need wine "Debian's wine and wine64"
need $compiler "Debian's gcc-mingw-w64-x86-64"

fetch_python win-64
# micromamba lays pip out for Linux, in a folder that Windows confuses with Lib.
rm -rf "${home:?}/lib"
# pip reads markers for the system that it runs on, and so would leave out colorama.
# NumPy 2 calls a function that Wine 8 lacks.
install_packages "$home/Lib/site-packages" win_amd64 "[*extras['test'], 'colorama', 'pip', 'numpy<2']"

# GCC does not align Windows' stack for AVX, so the assembler must not rely on that.
CC=$compiler LDSHARED="$compiler -shared -static-libgcc" SETUPTOOLS_EXT_SUFFIX=.pyd \
    CFLAGS="-fwrapv -DNDEBUG -DMS_WIN64 -Wa,-muse-unaligned-vector-move" build_wheel win-amd64 \
    --include-dirs "$home/include" --library-dirs "$home" --libraries "python${version/./}"

# With these two libraries off, Wine offers no downloads.
export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml="
export WINEPATH="Z:$home;Z:$home/Library/bin;Z:$home/Scripts"
# The table that the Windows build solves is kept for the next run.
export YOKAI_TEST_HOME=Z:${YOKAI_TEST_HOME:-$work/table}
trap 'wineserver --kill 2> /dev/null || true' EXIT

# Pipes, since Python fails to start on some of the other handles that Wine can give it.
windows_python() { true | wine "$home/python.exe" "$@" 2>&1 | cat; }

windows_python -m pip install --quiet --no-index --no-deps --force-reinstall "Z:$(echo "$work"/dist/*.whl)"
# The tests must import the installed wheel, so they run in a copy that lacks the packages.
rm -rf "$work/tests"
mkdir "$work/tests"
cp -R README.md pyproject.toml benchmarks building docs examples tests "$work/tests"
cd "$work/tests"
# Wine would find Linux's own engines, and cannot talk to them.
rm tests/match/test_real_engines.py
# A test that hangs ends its worker, and the rest go on.
windows_python -m pytest -p no:cacheprovider -p systems.wine_plugin --numprocesses=2 --dist=loadfile \
    -o faulthandler_timeout=300 -o faulthandler_exit_on_timeout=true "${@:2}"

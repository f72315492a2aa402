#!/usr/bin/env bash
# Checks the vector loops, and then a whole wheel, on 64-bit ARM under qemu.
# Usage, in the checkout's root: arm.sh PYTHON [PYTEST'S ARGUMENTS]
set -euo pipefail
python=$1 work=$PWD/build/arm compiler=aarch64-linux-gnu-gcc
source tests/systems/cross.sh
need qemu-aarch64 "Debian's qemu-user"
need $compiler "Debian's gcc-aarch64-linux-gnu and libc6-dev-arm64-cross"
emulator=(qemu-aarch64 -L /usr/aarch64-linux-gnu)

loops=(-O3 -fwrapv -Iusi_engine/core tests/systems/vector_loops.c)
"${CC:-cc}" "${loops[@]}" -o "$work/loops-here"
$compiler "${loops[@]}" -o "$work/loops-arm"
"$work/loops-here" > "$work/here.txt"
"${emulator[@]}" "$work/loops-arm" > "$work/arm.txt"
paste "$work/here.txt" "$work/arm.txt"
grep -q "^128 bits" "$work/arm.txt" || { echo "the NEON loops did not run" >&2; exit 1; }
results=$(cut -d : -f 2 "$work/here.txt" "$work/arm.txt" | sort -u | wc -l)
[ "$results" = 1 ] || { echo "the vector loops disagree" >&2; exit 1; }

# Each portable loop must have become vector code, which names registers as v0.8h or v0.16b.
$compiler "${loops[@]}" -fkeep-static-functions -fkeep-inline-functions -S -o - | awk '
    /^[a-z_]+_portable[a-z0-9.]*:/ { name = $1; plain[name]; found++ }
    /v[0-9]+\.(8h|16b)/ { delete plain[name] }
    /\.size/ { name = "" }
    END { for (name in plain) { print name " is not vectorised"; found = 0 } exit !found }'

fetch_python linux-aarch64
packages=$home/lib/python$version/site-packages
install_packages "$packages" manylinux2014_aarch64 "['pytest']"
CC=$compiler LDSHARED="$compiler -shared" SETUPTOOLS_EXT_SUFFIX=.so CFLAGS="-fwrapv -DNDEBUG" \
    build_wheel linux-aarch64 --include-dirs "$home/include/python$version"
"$python" -m pip install --quiet --upgrade --no-deps --target "$packages" \
    --platform linux_aarch64 "$work"/dist/*.whl

# The kernel cannot start that Python itself, so tests that start one get this as sys.executable.
export PYTHONEXECUTABLE=$home/bin/emulated-python
printf '#!/bin/sh\nexec %s "%s" "$@"\n' "${emulator[*]}" "$home/bin/python" > "$PYTHONEXECUTABLE"
chmod +x "$PYTHONEXECUTABLE"
# The tests must import the installed wheel, not the checkout round them.
PYTHONSAFEPATH=1 "$PYTHONEXECUTABLE" -m pytest -p no:cacheprovider "${@:2}"

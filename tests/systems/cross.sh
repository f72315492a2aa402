# What windows.sh and arm.sh share. They set `python`, the checkout's own, and `work`, a folder.
# shellcheck shell=bash disable=SC2154

home=$work/python
version=$("$python" -c 'import sysconfig; print(sysconfig.get_python_version())')
mkdir -p "$work"

# need PROGRAM WHERE_FROM
need() {
    command -v "$1" > /dev/null || { echo "$1 is missing: install $2" >&2; exit 1; }
}

# project EXPRESSION: its items, one a line; `data` is pyproject.toml.
project() {
    "$python" -c "import tomllib
data = tomllib.load(open('pyproject.toml', 'rb'))
extras = data['project']['optional-dependencies']
print(*$1, sep='\n')"
}

# fetch_python CONDA_PLATFORM: the same version of Python for the other system, in $home.
fetch_python() {
    [ -e "$work/python-$version" ] && return
    need micromamba "it, to fetch conda-forge's Python"
    rm -rf "$home" "$work/installed.txt"
    micromamba create --quiet --yes --prefix "$home" --platform "$1" \
        --override-channels --channel conda-forge "python=$version"
    touch "$work/python-$version"
}

# install_packages FOLDER WHEEL_PLATFORM EXPRESSION: those, and the project's dependencies.
install_packages() {
    project "[*data['project']['dependencies'], *$3]" > "$work/wanted.txt"
    cmp -s "$work/wanted.txt" "$work/installed.txt" && return
    "$python" -m pip install --quiet --upgrade --target "$1" --platform "$2" \
        --only-binary :all: --requirement "$work/wanted.txt"
    cp "$work/wanted.txt" "$work/installed.txt"
}

# build_wheel PLATFORM [build_ext's OPTIONS]: into $work/dist, with CC, CFLAGS and LDSHARED.
# It compiles only what has changed, and takes no profile, which would mean running the result.
build_wheel() {
    echo "Building for $1; the log is $work/build.log"
    project "data['build-system']['requires']" > "$work/builders.txt"
    "$python" -m pip install --quiet --requirement "$work/builders.txt"
    # A file that has left the checkout must leave the wheel too.
    rm -rf "$work/dist"
    mkdir -p "$work/lib"
    find "$work/lib" -type f ! -name "*$SETUPTOOLS_EXT_SUFFIX" -delete
    _PYTHON_HOST_PLATFORM=$1 YOKAI_QUICK_BUILD=1 "$python" setup.py egg_info --egg-base "$work" \
        build --build-base "$work" --build-lib "$work/lib" build_ext "${@:2}" \
        bdist_wheel --plat-name "$1" --dist-dir "$work/dist" > "$work/build.log" 2>&1 ||
        { tail -30 "$work/build.log"; exit 1; }
}

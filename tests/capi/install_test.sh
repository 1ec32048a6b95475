#!/usr/bin/env bash
# Installs a build, moves the result, and uses it from CMake, from pkg-config and from the shell.
# Usage: install_test.sh BUILD_FOLDER LIBRARY_FOLDER [COMPILER_FLAGS...]
set -euxo pipefail
build=$1 libdir=$2 flags=("${@:3}")

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cmake --install "$build" --prefix "$scratch/first" >/dev/null
prefix=$scratch/moved
mv first "$prefix"

doc=$prefix/share/doc/woglac
ls "$doc"/{README.md,LICENSE,copyright,docs/embedding.md,third-party/{llvm-19-dev,libantlr4-runtime-dev}/copyright}
for notice in 'Apache License' 'Yann Collet' 'Unicode, Inc' 'Henry Spencer' 'Neither the name of the University'; do
    grep -rq "$notice" "$doc/third-party"
done
clients=$doc/examples/clients
world=("$doc/examples/village.woglac" 52)

PATH=$prefix/bin:$PATH "$clients/count_blocks.py" "${world[@]}" >expected
grep -q '^block.grass [1-9]' expected

cmake -S "$clients" -B project -G Ninja -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_C_FLAGS="${flags[*]}"
grep -q "^woglac_DIR:PATH=$prefix/" project/CMakeCache.txt
cmake --build project
project/count_blocks "${world[@]}" | diff expected -

# As with Debian's /lib, which links into /usr.
mkdir root
ln -s "$prefix/lib" root/lib
cmake -S "$clients" -B linked -G Ninja -DCMAKE_PREFIX_PATH="$scratch/root" -DCMAKE_C_FLAGS="${flags[*]}"
grep -q "^woglac_DIR:PATH=$scratch/root/" linked/CMakeCache.txt
cmake --build linked

read -ra found < <(PKG_CONFIG_LIBDIR=$prefix/$libdir/pkgconfig pkg-config --cflags --libs woglac)
cc "${flags[@]}" "$clients/count_blocks.c" "${found[@]}" -o count_blocks
LD_LIBRARY_PATH=$prefix/$libdir ./count_blocks "${world[@]}" | diff expected -

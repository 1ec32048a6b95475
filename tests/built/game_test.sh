#!/usr/bin/env bash
# Builds examples/game from an installed Woglac, for the system in WOGLAC_SYSTEM, and compares it with the executable.
# Usage: game_test.sh BUILD_FOLDER [COMPILER_FLAGS...]
set -euxo pipefail
build=$1 flags=${*:2}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
prefix="$scratch/a prefix"
cmake --install "$build" --prefix "$prefix" >/dev/null
options=(-G Ninja -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_C_FLAGS="$flags" -DCMAKE_CXX_FLAGS="$flags") runner=() suffix=''
if [[ $WOGLAC_SYSTEM != linux-x64 ]]; then
    cmake --install "$build/$WOGLAC_SYSTEM" --prefix "$prefix" >/dev/null
    options+=(--toolchain "$prefix/lib/woglac/$WOGLAC_SYSTEM/toolchain.cmake")
fi
[[ $WOGLAC_SYSTEM != windows-x64 ]] || runner=(wine) suffix=.exe
[[ $WOGLAC_SYSTEM != linux-arm64 ]] || runner=(qemu-aarch64 -L /usr/aarch64-linux-gnu)

cp -r "$prefix/share/doc/woglac/examples/game" 'my game'
cmake -S 'my game' -B out "${options[@]}"

compare() {
    cmake --build out
    for source in island moon; do
        for z in 48 64; do
            echo "getData 0 0 $z resultBlock Block" |
                "$prefix/bin/woglac" -f "my game/$source.woglac" -s 7 -m block.rock=2,block.grass=3,block.water=4 |
                tail -c 8192
        done
    done >expected
    "${runner[@]}" "out/game$suffix" 7 chunks
    cmp chunks expected
    echo 'getData 0 0 48 resultBlock Block' |
        "${runner[@]}" "out/island$suffix" -s 7 -m block.rock=2,block.grass=3,block.water=4 | tail -c 8192 >served
    cmp -n 8192 served expected
}

compare
cmake --build out | grep -q 'no work to do'
mv expected before
sed -i 's/60 +/52 +/' 'my game/hills.woglac'
compare
if cmp -s before expected; then exit 1; fi

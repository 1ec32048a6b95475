#!/usr/bin/env bash
# Runs a test for one system, with Wine ready if that is Windows.
# Usage: on_system.sh SYSTEM BUILD_FOLDER COMMAND...
set -euo pipefail
export WOGLAC_SYSTEM=$1 LC_ALL=C.UTF-8

if [[ $1 == windows-x64 ]]; then
    export WINEPREFIX=$2/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
    mkdir -p "$WINEPREFIX"
    # Wine's own processes start here, or they would hold a test's pipes open.
    wineserver --persistent </dev/null &>/dev/null || true
    trap 'wineserver --kill; wineserver --wait' EXIT
    wine wineboot </dev/null &>/dev/null
fi
"${@:3}"

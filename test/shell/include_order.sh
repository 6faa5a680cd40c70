#!/bin/bash
# Includes point down: a folder includes only itself and those before it in test/folder-order.txt.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

cd "$root" || exit
allowed=
while read -r folder; do
    allowed+=${allowed:+|}$folder
    [[ -d $folder ]] || continue
    upward=$(grep -r -n --include='*.[ch]' --include='*.def' -E '^\s*#\s*include\s*"' "$folder" |
        grep -v -E "include\\s*\"($allowed)(/[[:alnum:]_]+)+\\.[a-z]+\"")
    is "$folder/ includes only from $allowed" "$upward" ""
done <test/folder-order.txt
tap_done

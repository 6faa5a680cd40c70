#!/bin/bash
# sources.am names exactly the files in the tree.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

is "sources.am is what scripts/list-sources writes" "$(<"$root/sources.am")" "$("$root/scripts/list-sources" --print)"
tap_done

#!/bin/bash
# The library's bootstrap methods are the reference for the sites that the VM links itself: the tests of those
# sites must print the same when every site goes through the library.
exec "$(dirname "$0")/../run-java" --with=-XX:-DirectLinking "$(dirname "$0")/../java/invoke"

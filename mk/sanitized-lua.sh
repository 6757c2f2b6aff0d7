#!/bin/sh
# Prints a script that runs lua5.4 with the sanitizer's runtime that the module $1 needs, and with
# the library $2. The C++ library is there too: the runtime looks for its functions only at start-up.
set -eu

libraries=$(ldd "$1" | awk '/lib[at]san|libstdc\+\+/ { printf "%s ", $3 }')

echo '#!/bin/bash'
echo "LD_PRELOAD='$libraries$2' exec -a \"\$0\" $(command -v lua5.4) \"\$@\""

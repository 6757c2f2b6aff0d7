#!/bin/sh
# Prints a script that runs lua5.4 with the sanitizer's runtime that the module $1 needs.
# The loader's --preload reaches Lua alone; LD_PRELOAD would reach ffmpeg and every other child.
# The C++ library is there too, because the runtime looks for its functions only at start-up.
set -eu

lua=$(command -v lua5.4)
loader=$(ldd "$lua" | awk '/ld-linux/ { print $1 }')
libraries=$(ldd "$1" | awk '/lib[at]san|libstdc\+\+/ { printf "%s ", $3 }')

echo '#!/bin/sh'
echo "exec $loader --preload '$libraries' --argv0 \"\$0\" $lua \"\$@\""
